#include "gc/core/pointer_queue.h"

#include <mutex>
#include <utility>

namespace gangway::gc {

PointerBuffer* PointerQueueSet::NewBuffer() {
  account_.Charge(sizeof(PointerBuffer));
  return new PointerBuffer;
}

void PointerQueueSet::Release(PointerBuffer*& buffer) {
  delete std::exchange(buffer, nullptr);
  account_.Release(sizeof(PointerBuffer));
}

void PointerQueueSet::Flush(PointerBuffer*& local) {
  if (local == nullptr) return;
  std::lock_guard lock(lock_);
  size_.store(size() + local->size, std::memory_order_relaxed);
  local->next = completed_;
  completed_ = std::exchange(local, nullptr);
}

PointerBuffer* PointerQueueSet::Take() {
  if (size() == 0) return nullptr;
  std::lock_guard lock(lock_);
  PointerBuffer* buffer = completed_;
  if (buffer == nullptr) return nullptr;
  completed_ = buffer->next;
  size_.store(size() - buffer->size, std::memory_order_relaxed);
  return buffer;
}

void PointerQueueSet::Clear() {
  while (PointerBuffer* buffer = Take()) Release(buffer);
}

}  // namespace gangway::gc
