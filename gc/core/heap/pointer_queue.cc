#include "gc/core/heap/pointer_queue.h"

#include <utility>

#include "base/mutex.h"
#include "base/os/system_memory.h"

namespace gangway::gc {

PointerBuffer* PointerQueueSet::NewBuffer() {
  account_.Charge(sizeof(PointerBuffer), MemoryUse::kCollector);
  size_t surplus = surplus_buffers_.load(std::memory_order_relaxed);
  if (surplus != 0) surplus_buffers_.compare_exchange_strong(surplus, surplus - 1);
  return new PointerBuffer;
}

void PointerQueueSet::Release(PointerBuffer*& buffer) {
  delete std::exchange(buffer, nullptr);
  account_.Release(sizeof(PointerBuffer), MemoryUse::kCollector);
  // A deep stack fills many buffers at once. Malloc would keep them resident, but not counted.
  constexpr size_t kMostSurplusBuffers = (size_t{1} << 20) / sizeof(PointerBuffer);
  if (account_.limit() == SIZE_MAX || ++surplus_buffers_ < kMostSurplusBuffers) return;
  surplus_buffers_ = 0;
  TrimMalloc();
}

void PointerQueueSet::Flush(PointerBuffer*& local) {
  if (local == nullptr) return;
  ScopedLock lock(lock_);
  size_.store(size() + local->size, std::memory_order_relaxed);
  local->next = completed_;
  completed_ = std::exchange(local, nullptr);
}

PointerBuffer* PointerQueueSet::Take() {
  if (size() == 0) return nullptr;
  ScopedLock lock(lock_);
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
