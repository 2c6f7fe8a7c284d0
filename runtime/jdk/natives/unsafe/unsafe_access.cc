// Binds the internal Unsafe's loads, stores, atomic updates and fences, all as leaves. The weaker
// orderings and the updates have Java bodies too, but each of those would cost several calls.
#include <bit>
#include <cstdint>
#include <cstring>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/accessors.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"

namespace gangway {
namespace {

using namespace accessors;  // NOLINT(google-build-using-namespace)

template <typename T>
T GetUnaligned(JavaThread& /*thread*/, Object* /*self*/, Object* base, int64_t offset) {
  T value;
  std::memcpy(&value, UnsafeAddress(base, offset), sizeof(T));
  return value;
}

template <typename T>
void PutUnaligned(JavaThread& /*thread*/, Object* /*self*/, Object* base, int64_t offset, T value) {
  std::memcpy(UnsafeAddress(base, offset), &value, sizeof(T));
}

template <typename T>
T InOrder(T value, bool big_endian) {
  return big_endian == (std::endian::native == std::endian::big) ? value : ReverseBytes(value);
}

template <typename T>
T GetInOrder(JavaThread& thread, Object* self, Object* base, int64_t offset, bool big_endian) {
  return InOrder(GetUnaligned<T>(thread, self, base, offset), big_endian);
}

template <typename T>
void PutInOrder(JavaThread& thread, Object* self, Object* base, int64_t offset, T value,
                bool big_endian) {
  PutUnaligned(thread, self, base, offset, InOrder(value, big_endian));
}

// Every access begins with a base and an offset. GW_ON_FAULT binds the native that a leaf's call
// comes to after a fault in a mapped file; see UnsafeLeaf.
#define GW_AT "(Ljava/lang/Object;J"
#define GW_ON_FAULT(Name, Descriptor) Native<ThrowMemoryFault>(kUnsafe, Name, GW_AT Descriptor)
#define GW_ACCESS(Name, T, D)                                                      \
  UnsafeLeaf<Get<T, kPlain>>(kUnsafe, "get" Name, GW_AT ")" D),                    \
      UnsafeLeaf<Put<T, kPlain>>(kUnsafe, "put" Name, GW_AT D ")V"),               \
      UnsafeLeaf<Get<T, kVolatile>>(kUnsafe, "get" Name "Volatile", GW_AT ")" D),  \
      UnsafeLeaf<Put<T, kVolatile>>(kUnsafe, "put" Name "Volatile", GW_AT D ")V"), \
      GW_ON_FAULT("get" Name, ")" D), GW_ON_FAULT("put" Name, D ")V"),             \
      GW_ON_FAULT("get" Name "Volatile", ")" D), GW_ON_FAULT("put" Name "Volatile", D ")V")
#define GW_ATOMIC(Name, T, D)                                                                 \
  UnsafeLeaf<Get<T, kVolatile>>(kUnsafe, "get" Name "Acquire", GW_AT ")" D),                  \
      UnsafeLeaf<Get<T, kVolatile>>(kUnsafe, "get" Name "Opaque", GW_AT ")" D),               \
      UnsafeLeaf<Put<T, kRelease>>(kUnsafe, "put" Name "Release", GW_AT D ")V"),              \
      UnsafeLeaf<Put<T, kRelease>>(kUnsafe, "put" Name "Opaque", GW_AT D ")V"),               \
      UnsafeLeaf<CompareAndSet<T>>(kUnsafe, "compareAndSet" Name, GW_AT D D ")Z"),            \
      UnsafeLeaf<CompareAndSet<T>>(kUnsafe, "weakCompareAndSet" Name, GW_AT D D ")Z"),        \
      UnsafeLeaf<CompareAndExchange<T>>(kUnsafe, "compareAndExchange" Name, GW_AT D D ")" D), \
      UnsafeLeaf<GetAndSet<T>>(kUnsafe, "getAndSet" Name, GW_AT D ")" D),                     \
      GW_ON_FAULT("compareAndSet" Name, D D ")Z"),                                            \
      GW_ON_FAULT("compareAndExchange" Name, D D ")" D)
#define GW_UNALIGNED(Name, T, D)                                                  \
  UnsafeLeaf<GetUnaligned<T>>(kUnsafe, "get" Name "Unaligned", GW_AT ")" D),      \
      UnsafeLeaf<PutUnaligned<T>>(kUnsafe, "put" Name "Unaligned", GW_AT D ")V"), \
      UnsafeLeaf<GetInOrder<T>>(kUnsafe, "get" Name "Unaligned", GW_AT "Z)" D),   \
      UnsafeLeaf<PutInOrder<T>>(kUnsafe, "put" Name "Unaligned", GW_AT D "Z)V")

}  // namespace

NativeTable UnsafeAccessNatives() {
  static constexpr NativeEntry kEntries[] = {
      GW_ACCESS("Boolean", bool, "Z"),
      GW_ACCESS("Byte", int8_t, "B"),
      GW_ACCESS("Char", char16_t, "C"),
      GW_ACCESS("Short", int16_t, "S"),
      GW_ACCESS("Int", int32_t, "I"),
      GW_ACCESS("Long", int64_t, "J"),
      GW_ACCESS("Float", float, "F"),
      GW_ACCESS("Double", double, "D"),
      GW_ACCESS("Reference", Object*, "Ljava/lang/Object;"),
      GW_ATOMIC("Int", int32_t, "I"),
      GW_ATOMIC("Long", int64_t, "J"),
      GW_ATOMIC("Reference", Object*, "Ljava/lang/Object;"),
      GW_UNALIGNED("Char", char16_t, "C"),
      GW_UNALIGNED("Short", int16_t, "S"),
      GW_UNALIGNED("Int", int32_t, "I"),
      GW_UNALIGNED("Long", int64_t, "J"),
      UnsafeLeaf<CompareAndExchange<int8_t>>(kUnsafe, "compareAndExchangeByte", GW_AT "BB)B"),
      UnsafeLeaf<CompareAndExchange<int16_t>>(kUnsafe, "compareAndExchangeShort", GW_AT "SS)S"),
      UnsafeLeaf<GetAndAdd<int32_t>>(kUnsafe, "getAndAddInt", GW_AT "I)I"),
      UnsafeLeaf<GetAndAdd<int64_t>>(kUnsafe, "getAndAddLong", GW_AT "J)J"),
      Leaf<Fence<kAcquire>>(kUnsafe, "loadFence", "()V"),
      Leaf<Fence<kRelease>>(kUnsafe, "storeFence", "()V"),
      Leaf<Fence<kVolatile>>(kUnsafe, "fullFence", "()V"),
  };
  return kEntries;
}

}  // namespace gangway
