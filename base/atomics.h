// Atomic accesses to memory that is not declared std::atomic. Threads share the fields of heap
// objects and the collectors' side tables, and both are plain memory.
#ifndef GANGWAY_BASE_ATOMICS_H_
#define GANGWAY_BASE_ATOMICS_H_

#include <type_traits>

namespace gangway {

template <typename T>
T LoadRelaxed(const T* address) {
  return __atomic_load_n(address, __ATOMIC_RELAXED);
}

template <typename T>
T LoadAcquire(const T* address) {
  return __atomic_load_n(address, __ATOMIC_ACQUIRE);
}

template <typename T>
void StoreRelaxed(T* address, std::type_identity_t<T> value) {
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
}

template <typename T>
void StoreRelease(T* address, std::type_identity_t<T> value) {
  __atomic_store_n(address, value, __ATOMIC_RELEASE);
}

// Returns the value found, which is `expected` if it was replaced.
template <typename T>
T CompareAndSwap(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

}  // namespace gangway

#endif  // GANGWAY_BASE_ATOMICS_H_
