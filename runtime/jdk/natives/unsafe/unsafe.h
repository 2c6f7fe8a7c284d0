// What the natives of jdk.internal.misc.Unsafe share. Only the class library can reach that class,
// so they trust their offsets and addresses.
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

// Unsafe.allocateInstance: initialises the class, and makes an instance without running a
// constructor.
Object* AllocateInstance(JavaThread& thread, Handle self, Handle mirror);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_UNSAFE_H_
