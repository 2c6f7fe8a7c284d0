// Standard containers for data whose size a guest decides. Their nodes come from the VM's
// OffHeapAllocator, so they count against its memory limit.
#ifndef GANGWAY_BASE_MEMORY_OFF_HEAP_CONTAINERS_H_
#define GANGWAY_BASE_MEMORY_OFF_HEAP_CONTAINERS_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "base/memory/off_heap_allocator.h"

namespace gangway {

// A standard container has no way to be refused memory, so its owner checks for room before each
// insertion. If that room has gone meanwhile, the one node comes from operator new.
template <typename T>
class OffHeapNodes {
 public:
  // NOLINTBEGIN(readability-identifier-naming,google-explicit-constructor)
  using value_type = T;

  OffHeapNodes(OffHeapAllocator& blocks) : blocks_(&blocks) {}
  template <typename U>
  OffHeapNodes(const OffHeapNodes<U>& other) : blocks_(&other.blocks()) {}

  T* allocate(size_t count) {
    void* block = blocks_->Allocate(count * sizeof(T));
    return block != nullptr ? static_cast<T*>(block) : std::allocator<T>().allocate(count);
  }
  void deallocate(T* items, size_t count) {
    blocks_->Contains(items) ? blocks_->Free(items) : std::allocator<T>().deallocate(items, count);
  }
  // NOLINTEND(readability-identifier-naming,google-explicit-constructor)

  OffHeapAllocator& blocks() const { return *blocks_; }
  bool operator==(const OffHeapNodes&) const = default;

 private:
  OffHeapAllocator* blocks_;
};

// These are trees, because a growing hash table would ask for all of its next size at once.
template <typename Key, typename Value>
using OffHeapMap = std::map<Key, Value, std::less<>, OffHeapNodes<std::pair<const Key, Value>>>;
template <typename Key>
using OffHeapSet = std::set<Key, std::less<>, OffHeapNodes<Key>>;
using OffHeapString = std::basic_string<char, std::char_traits<char>, OffHeapNodes<char>>;

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_OFF_HEAP_CONTAINERS_H_
