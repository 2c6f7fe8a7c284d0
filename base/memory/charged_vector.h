// Containers for a collector's working memory, which is charged to the VM's MemoryAccount. A
// collection cannot do without that memory, so the charge is never refused.
#ifndef GANGWAY_BASE_MEMORY_CHARGED_VECTOR_H_
#define GANGWAY_BASE_MEMORY_CHARGED_VECTOR_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "base/memory/memory_account.h"
#include "base/os/pages.h"
#include "base/sizes.h"

namespace gangway {

template <typename T>
class ChargingAllocator {
 public:
  // NOLINTBEGIN(readability-identifier-naming,google-explicit-constructor,bugprone-sizeof-expression)
  using value_type = T;

  ChargingAllocator(MemoryAccount& account) : account_(&account) {}
  template <typename U>
  ChargingAllocator(const ChargingAllocator<U>& other) : account_(&other.account()) {}

  T* allocate(size_t count) {
    account_->Charge(count * sizeof(T), MemoryUse::kCollector);
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, size_t count) {
    // Malloc would keep the pages resident, but no longer counted. Even trimming does not reach
    // those at the end of another thread's arena.
    if (count * sizeof(T) >= 16 * kKiB && account_->limit() != SIZE_MAX)
      DiscardPages(items, count * sizeof(T));
    std::allocator<T>().deallocate(items, count);
    account_->Release(count * sizeof(T), MemoryUse::kCollector);
  }
  // NOLINTEND(readability-identifier-naming,google-explicit-constructor,bugprone-sizeof-expression)

  MemoryAccount& account() const { return *account_; }
  bool operator==(const ChargingAllocator&) const = default;

 private:
  MemoryAccount* account_;
};

template <typename T>
using ChargedVector = std::vector<T, ChargingAllocator<T>>;

// Empties a vector and gives its memory back.
template <typename T>
void Discard(ChargedVector<T>& items) {
  ChargedVector<T>(items.get_allocator()).swap(items);
}

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_CHARGED_VECTOR_H_
