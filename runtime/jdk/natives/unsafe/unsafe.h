// What the natives of jdk.internal.misc.Unsafe share. Only the class library and trusted guests can
// reach that class, so they trust their offsets and addresses.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSAFE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSAFE_H_

#include <bit>
#include <cstdint>
#include <string_view>

#include "runtime/object/handle.h"

namespace gangway {

inline constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

// With a null base, the offset is an address outside the heap.
template <typename T = char>
T* UnsafeAddress(Object* base, int64_t offset) {
  return std::bit_cast<T*>(reinterpret_cast<intptr_t>(base) + offset);
}

template <typename T>
T ReverseBytes(T value) {
  return static_cast<T>(__builtin_bswap64(value) >> (64 - 8 * sizeof(T)));
}

// The natives below also serve the checked sun.misc.Unsafe. None of them uses `self`.

// Initialises the class, and makes an instance without running a constructor.
Object* AllocateInstance(JavaThread& thread, Handle self, Handle mirror);
bool ShouldBeInitialized(JavaThread& thread, Object* self, Object* mirror);
void EnsureInitialized(JavaThread& thread, Handle self, Handle mirror);
void ThrowException(JavaThread& thread, Handle self, Handle throwable);
// An absolute time is in milliseconds since the epoch, and a relative one in nanoseconds.
void ParkUntil(JavaThread& thread, Handle self, bool absolute, int64_t time);
// setMemory and copyMemory. They work in steps, with a safepoint between them.
void FillUnscoped(JavaThread& thread, Handle self, Handle base, int64_t offset, int64_t bytes,
                  int8_t value);
void CopyUnscoped(JavaThread& thread, Handle self, Handle from, int64_t from_offset, Handle to,
                  int64_t to_offset, int64_t bytes);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSAFE_H_
