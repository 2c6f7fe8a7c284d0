// Unsafe's loads, stores, atomic updates and fences, with the signatures of leaves. They check
// nothing. A reference goes through the collector's barriers.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_ACCESSORS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_ACCESSORS_H_

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "base/atomics.h"
#include "gc/select/access.h"
#include "runtime/jdk/natives/unsafe/unsafe.h"
#include "runtime/object/fields.h"

namespace gangway::accessors {

inline constexpr std::memory_order kPlain = std::memory_order_relaxed;
inline constexpr std::memory_order kAcquire = std::memory_order_acquire;
inline constexpr std::memory_order kRelease = std::memory_order_release;
inline constexpr std::memory_order kVolatile = std::memory_order_seq_cst;

template <typename T>
inline constexpr bool kIsReference = std::is_same_v<T, Object*>;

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

template <std::memory_order kOrder>
void Fence(JavaThread& /*thread*/) {
  std::atomic_thread_fence(kOrder);
}

}  // namespace gangway::accessors

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_UNSAFE_ACCESSORS_H_
