#include "runtime/thread/sync/lock_stack.h"

#include "base/memory/off_heap_allocator.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {

LockStack::~LockStack() {
  if (allocator_ != nullptr) allocator_->Free(begin_);
}

bool LockStack::Grow(JavaThread& owner) {
  const size_t capacity = 2 * (size() + spare_entries());
  auto* grown = static_cast<HeldLock*>(AllocateOffHeap(owner, capacity * sizeof(HeldLock)));
  if (grown == nullptr) return false;
  end_ = std::copy(begin_, end_, grown);
  if (allocator_ != nullptr) allocator_->Free(begin_);
  allocator_ = &owner.vm().off_heap();
  begin_ = grown;
  capacity_end_ = grown + capacity;
  return true;
}

}  // namespace gangway
