// The count of all the memory that one VM has committed, and its limit. The heap, stacks, metadata
// and buffers all charge this one account before they commit, which is what makes a single limit
// cover the whole VM.
//
// The heap stops growing a little short of the limit. It leaves room for a collection's working
// memory, and for the handler reserve: memory that is withheld from a guest until it meets its
// limit, so that the code which handles the OutOfMemoryError can still run.
#ifndef GANGWAY_BASE_MEMORY_MEMORY_ACCOUNT_H_
#define GANGWAY_BASE_MEMORY_MEMORY_ACCOUNT_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/os/system_memory.h"

namespace gangway {

enum class MemoryUse : uint8_t {
  kHeap,  // With the side tables of its regions.
  kCollector,
  kClasses,
  kMachineCode,
  kStacks,
  kNative,  // Buffers, streams, mappings and working memory.
  kCount,
};

// Any thread may use it.
class MemoryAccount {
 public:
  // False if that would pass the limit, or if the whole process is short of memory.
  [[nodiscard]] bool TryCharge(size_t bytes, MemoryUse use) {
    if (IsSystemShort()) return false;
    size_t before = committed();
    do {
      if (bytes > limit() || before > limit() - bytes) return false;
    } while (!committed_.compare_exchange_weak(before, before + bytes, std::memory_order_relaxed));
    NotePeak(before + bytes);
    Tally(use, bytes);
    return true;
  }
  // Charges even beyond the limit. It is for working memory that a collection cannot do without,
  // for which HeapMargin leaves room.
  void Charge(size_t bytes, MemoryUse use) {
    Tally(use, bytes);
    NotePeak(committed_.fetch_add(bytes, std::memory_order_relaxed) + bytes);
  }
  void Release(size_t bytes, MemoryUse use) {
    committed_.fetch_sub(bytes, std::memory_order_relaxed);
    Tally(use, -bytes);
  }
  // Releases memory outside the heap that has gone back to the system. A thread that is short of
  // room watches reclaim_count() to tell whether another try may succeed. The bytes first refill
  // the handler reserve, or a guest that is growing again would take them as fast as they are
  // freed.
  void ReleaseReclaimed(size_t bytes, MemoryUse use) {
    Release(bytes, use);
    const size_t full = FullHandlerReserve();
    for (size_t held = handler_reserve(); held < full;) {
      if (handler_reserve_.compare_exchange_weak(held, std::min(full, held + bytes))) break;
    }
    reclaim_count_.fetch_add(1);
  }
  uint64_t reclaim_count() const { return reclaim_count_.load(); }

  size_t committed() const { return committed_.load(std::memory_order_relaxed); }
  size_t committed(MemoryUse use) const {
    return by_use_[static_cast<size_t>(use)].load(std::memory_order_relaxed);
  }
  // Roughly the most that has been committed.
  size_t peak() const { return peak_.load(std::memory_order_relaxed); }
  size_t limit() const { return limit_.load(std::memory_order_relaxed); }
  // The most that TryCharge would grant.
  size_t headroom() const {
    const size_t taken = committed();
    const size_t most = limit();
    return taken >= most || IsSystemShort() ? 0 : most - taken;
  }
  void set_limit(size_t bytes) { limit_.store(bytes, std::memory_order_relaxed); }

  // The headroom that a heap of this size must leave when it grows. It is a fixed sum and a share
  // of the heap, for a collection's queues and sets, plus what is not lent of the handler reserve.
  size_t HeapMargin(size_t heap_bytes) const {
    return kFixedScratchBytes + heap_bytes / kHeapPerScratch +
           handler_reserve() / (borrowers_ != 0 ? 4 : 1);
  }
  static constexpr size_t kFixedScratchBytes = size_t{256} << 10;
  static constexpr size_t kHeapPerScratch = 32;

  // The present size of the handler reserve. TryCharge does not heed it.
  size_t handler_reserve() const { return handler_reserve_.load(std::memory_order_relaxed); }
  void set_handler_reserve(size_t bytes) {
    handler_reserve_.store(bytes, std::memory_order_relaxed);
  }
  // A daemon may borrow most of the reserve for one allocation. The guest must keep clear of what
  // is lent, or it would use the reserve up before it had got any error. A loan leaves the
  // reserve's size alone, so that its return cannot close a reserve that an error has opened
  // meanwhile.
  void BorrowHandlerReserve() { ++borrowers_; }
  void ReturnHandlerReserve() { --borrowers_; }
  size_t lent() const { return borrowers_ != 0 ? handler_reserve() - handler_reserve() / 4 : 0; }
  size_t FullHandlerReserve() const {
    constexpr size_t kLeast = size_t{1} << 20;
    const size_t most = limit();
    return most == SIZE_MAX ? 0 : std::min(std::clamp(most / 48, kLeast, 4 * kLeast), most / 6);
  }

 private:
  void Tally(MemoryUse use, size_t change) {
    by_use_[static_cast<size_t>(use)].fetch_add(change, std::memory_order_relaxed);
  }
  void NotePeak(size_t bytes) {
    if (bytes > peak()) peak_.store(bytes, std::memory_order_relaxed);
  }

  std::atomic<size_t> committed_{0};
  std::array<std::atomic<size_t>, static_cast<size_t>(MemoryUse::kCount)> by_use_{};
  std::atomic<size_t> peak_{0};
  std::atomic<size_t> limit_{SIZE_MAX};
  std::atomic<size_t> handler_reserve_{0};
  std::atomic<uint32_t> borrowers_{0};
  std::atomic<uint64_t> reclaim_count_{0};
};

}  // namespace gangway

#endif  // GANGWAY_BASE_MEMORY_MEMORY_ACCOUNT_H_
