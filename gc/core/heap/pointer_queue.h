// The queues in which barriers leave work for the collector: objects that a marking must not miss,
// and G1's dirty cards. Each thread fills a buffer of its own, which is made on first use, and
// hands it over when it is full. So a barrier takes the lock only once in 254 entries.
#ifndef GANGWAY_GC_CORE_HEAP_POINTER_QUEUE_H_
#define GANGWAY_GC_CORE_HEAP_POINTER_QUEUE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <span>

#include "base/memory/memory_account.h"
#include "base/mutex.h"

namespace gangway::gc {

struct PointerBuffer {
  static constexpr size_t kCapacity = 254;

  std::span<void*> entries() { return {slots.data(), size}; }

  PointerBuffer* next = nullptr;
  size_t size = 0;
  std::array<void*, kCapacity> slots;
};

// The buffers that have been handed over. `local` is always the calling thread's own buffer, or
// null.
class PointerQueueSet {
 public:
  explicit PointerQueueSet(MemoryAccount& account) : account_(account) {}
  ~PointerQueueSet() { Clear(); }

  // True if the buffer is now full; then Flush or Release it.
  [[nodiscard]] bool Append(PointerBuffer*& local, void* entry) {
    if (local == nullptr) [[unlikely]]
      local = NewBuffer();
    local->slots[local->size++] = entry;
    return local->size == PointerBuffer::kCapacity;
  }
  void Enqueue(PointerBuffer*& local, void* entry) {
    if (Append(local, entry)) [[unlikely]]
      Flush(local);
  }
  // Hands over a thread's buffer, if it has one.
  void Flush(PointerBuffer*& local);

  // A handed-over buffer, for the caller to Release, or null.
  PointerBuffer* Take();
  void Release(PointerBuffer*& buffer);
  // Entries handed over and not yet taken.
  size_t size() const { return size_.load(std::memory_order_relaxed); }

  template <typename Visit>
  void Drain(Visit&& visit) {
    while (PointerBuffer* buffer = Take()) {
      for (void* entry : buffer->entries()) visit(entry);
      Release(buffer);
    }
  }
  void Clear();

 private:
  PointerBuffer* NewBuffer();

  MemoryAccount& account_;
  SpinLock lock_{LockRank::kPointerQueue};
  PointerBuffer* completed_ ABSL_GUARDED_BY(lock_) = nullptr;
  std::atomic<size_t> size_{0};
  // How many more buffers have been released than made, since it was last zero.
  std::atomic<size_t> surplus_buffers_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_POINTER_QUEUE_H_
