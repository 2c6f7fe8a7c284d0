// Unsafe's loads, stores, atomic updates and fences, all as leaves. The weaker orderings and the
// updates have Java bodies too, but each of those would cost several calls. A reference goes
// through the collector's barriers.
#include <atomic>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "base/atomics.h"
#include "gc/select/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

constexpr std::memory_order kPlain = std::memory_order_relaxed;
constexpr std::memory_order kAcquire = std::memory_order_acquire;
constexpr std::memory_order kRelease = std::memory_order_release;
constexpr std::memory_order kVolatile = std::memory_order_seq_cst;

template <typename T>
constexpr bool kIsReference = std::is_same_v<T, Object*>;

template <typename Access>
auto WithField(JavaThread& thread, Object* base, int64_t offset, Access access) {
  return gc::WithPolicy(thread.collector, [&]<typename P>(P policy) {
    return access(policy, base->At<typename P::Field>(offset));
  });
}

template <typename T, std::memory_order kOrder>
T Get(JavaThread& thread, Object* /*self*/, Object* base, int64_t offset) {
  if constexpr (kIsReference<T>) {
    // A Reference's referent needs the weak barrier, even when it is read by its offset.
    bool weak = offset == gc::kReferentOffset &&
                thread.ClassOf(base).shape.kind == gc::ShapeKind::kReference;
    Object* value = WithField(thread, base, offset, [&]<typename P>(P, auto* field) {
      return weak ? P::LoadWeak(thread, field) : P::Load(thread, field);
    });
    if constexpr (kOrder != kPlain) std::atomic_thread_fence(kAcquire);
    return value;
  } else if constexpr (std::is_same_v<T, bool>) {
    return Get<int8_t, kOrder>(thread, nullptr, base, offset) != 0;
  } else {
    T value;
    __atomic_load(UnsafeAddress<T>(base, offset), &value, static_cast<int>(kOrder));
    return value;
  }
}

template <typename T, std::memory_order kOrder>
void Put(JavaThread& thread, Object* /*self*/, Object* base, int64_t offset, T value) {
  if constexpr (!kIsReference<T>) {
    __atomic_store(UnsafeAddress<T>(base, offset), &value, static_cast<int>(kOrder));
  } else if constexpr (kOrder == kVolatile) {
    WithField(thread, base, offset,
              [&]<typename P>(P, auto* field) { P::Exchange(thread, base, field, value); });
  } else {
    if constexpr (kOrder != kPlain) std::atomic_thread_fence(kRelease);
    SetField<Object*>(thread, base, offset, value);
  }
}

template <typename T>
T CompareAndExchange(JavaThread& thread, Object* /*self*/, Object* base, int64_t offset, T expected,
                     T value) {
  if constexpr (kIsReference<T>) {
    return WithField(thread, base, offset, [&]<typename P>(P, auto* field) {
      return P::CompareAndExchange(thread, base, field, expected, value);
    });
  } else {
    return CompareAndSwap(UnsafeAddress<T>(base, offset), expected, value);
  }
}

template <typename T>
bool CompareAndSet(JavaThread& thread, Object* self, Object* base, int64_t offset, T expected,
                   T value) {
  return CompareAndExchange(thread, self, base, offset, expected, value) == expected;
}

template <typename T>
T GetAndSet(JavaThread& thread, Object* /*self*/, Object* base, int64_t offset, T value) {
  if constexpr (kIsReference<T>) {
    return WithField(thread, base, offset, [&]<typename P>(P, auto* field) {
      return P::Exchange(thread, base, field, value);
    });
  } else {
    return std::atomic_ref(*UnsafeAddress<T>(base, offset)).exchange(value);
  }
}

template <typename T>
T GetAndAdd(JavaThread& /*thread*/, Object* /*self*/, Object* base, int64_t offset, T value) {
  return std::atomic_ref(*UnsafeAddress<T>(base, offset)).fetch_add(value);
}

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

template <std::memory_order kOrder>
void Fence(JavaThread& /*thread*/) {
  std::atomic_thread_fence(kOrder);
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
