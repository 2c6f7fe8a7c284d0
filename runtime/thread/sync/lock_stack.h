// A locked object's header does not say who holds it. Each thread lists what it holds instead.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_LOCK_STACK_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_LOCK_STACK_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>

#include "base/check.h"
#include "runtime/object/slot.h"

namespace gangway {

class OffHeapAllocator;
class JavaThread;

struct HeldLock {
  Object* object;  // Null once the thread has given up a wait in this monitor.
  bool outermost;  // It is the first entry of its object, so leaving it unlocks that.
};

// A thread's monitor entries, oldest first. It is like a vector that never grows by itself, since
// a guest decides how long it gets: beyond the first few entries it counts against the memory
// limit.
class LockStack {
 public:
  LockStack() = default;
  LockStack(const LockStack&) = delete;
  LockStack& operator=(const LockStack&) = delete;
  ~LockStack();

  bool is_full() const { return end_ == capacity_end_; }
  size_t spare_entries() const { return static_cast<size_t>(capacity_end_ - end_); }
  // For the owner; it may reach a safepoint. False at the memory limit, with nothing thrown.
  [[nodiscard]] bool Grow(JavaThread& owner);

  // NOLINTBEGIN(readability-identifier-naming)
  bool empty() const { return begin_ == end_; }
  size_t size() const { return static_cast<size_t>(end_ - begin_); }
  HeldLock* begin() const { return begin_; }
  HeldLock* end() const { return end_; }
  auto rbegin() const { return std::reverse_iterator(end_); }
  auto rend() const { return std::reverse_iterator(begin_); }
  HeldLock& operator[](size_t index) const { return begin_[index]; }
  HeldLock& back() const { return end_[-1]; }

  void push_back(HeldLock entry) {
    GW_ASSERT(!is_full());
    *end_++ = entry;
  }
  void pop_back() {
    GW_ASSERT(!empty());
    --end_;
  }
  void erase(HeldLock* entry) { end_ = std::copy(entry + 1, end_, entry); }
  // NOLINTEND(readability-identifier-naming)

 private:
  friend struct ThreadLayout;

  std::array<HeldLock, 8> first_entries_{};
  HeldLock* begin_ = first_entries_.data();
  HeldLock* end_ = begin_;
  HeldLock* capacity_end_ = begin_ + first_entries_.size();
  OffHeapAllocator* allocator_ = nullptr;  // Null while the entries are the first few.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_LOCK_STACK_H_
