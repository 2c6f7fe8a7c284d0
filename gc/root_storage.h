#ifndef GANGWAY_GC_ROOT_STORAGE_H_
#define GANGWAY_GC_ROOT_STORAGE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/atomics.h"
#include "base/memory/memory_account.h"
#include "base/memory/reservation.h"
#include "base/mutex.h"
#include "gc/shape.h"

namespace gangway::gc {

enum class RootKind : uint8_t {
  kStrong,
  // Cleared like a phantom reference. Read it with LoadWeak or Peek.
  kWeak,
  // The mirror of a class that can be unloaded: weak in a marking of the whole
  // heap, where each live object marks its Shape::holder, and otherwise strong.
  // Read it like a weak slot.
  kClass,
};

// Off-heap slots that hold references in the policy's Field encoding. Any
// thread may add and remove them, also during a pause, so a collector updates
// them by CAS.
class RootStorage {
 public:
  // The head of the heap's list of pending references.
  static constexpr RootId kPendingReferences = 1;

  RootStorage(uint32_t slot_size, MemoryAccount& account)
      : slot_size_(slot_size), account_(account) {}
  ~RootStorage();

  // A null slot, or zero when memory has run out. Never reaches a safepoint.
  RootId Add(RootKind kind);
  void Remove(RootId id);
  // Gives back the pages on which all slots are free. They can still be read.
  void Trim();
  void* slot(RootId id) const { return memory_.start() + size_t{id} * slot_size_; }

  // Whether the shapes that a kClass slot holds may be freed. The slot turns
  // null earlier, while dead instances are still being scrubbed.
  bool IsUnloaded(RootId id) const { return LoadAcquire(&states_[id]) == kUnloaded; }

  // The rest is for the collector.
  [[nodiscard]] bool Reserve();
  // Ids in use are below this.
  RootId limit() const { return limit_.load(std::memory_order_acquire); }
  bool Is(RootId id, RootKind kind) const { return LoadRelaxed(&states_[id]) == StateOf(kind); }
  // After clearing a kClass slot.
  void BeginUnloading(RootId id) {
    CompareAndSwap(&states_[id], StateOf(RootKind::kClass), kDying);
  }
  // Once no dead object will be read again. True if any slot was waiting.
  bool FinishUnloading();

  // What an image holds besides the slots: limit() states and the free list's head.
  const uint32_t* states() const { return states_; }
  RootId first_free() const { return first_free_; }
  [[nodiscard]] bool Restore(RootId limit, RootId first_free, const void* slots,
                             const void* states);

 private:
  // A free slot's state is the next free id, shifted past these.
  static constexpr uint32_t kDying = 4;
  static constexpr uint32_t kUnloaded = 5;
  static constexpr int kLinkShift = 3;
  static constexpr uint32_t StateOf(RootKind kind) { return static_cast<uint32_t>(kind) + 1; }

  size_t ChargeFor(size_t slots) const { return slots * (slot_size_ + sizeof(uint32_t)); }
  bool EnsureCapacity(RootId limit);
  bool IsFree(RootId id) const;
  void LinkFree(RootId id);
  bool ReuseDiscardedGroup();

  Reservation memory_;
  GrowingRange slot_pages_;
  GrowingRange state_pages_;
  const uint32_t slot_size_;
  uint32_t* states_ = nullptr;
  MemoryAccount& account_;
  SpinLock lock_{LockRank::kRoots};
  RootId first_free_ = 0;
  RootId capacity_ = 0;
  // Slots are charged in groups. These are the first ids of those that Trim has given back, in
  // falling order. Their slots are in no free list.
  std::vector<RootId> discarded_groups_;
  size_t removed_since_trim_ = 0;
  std::atomic<RootId> limit_{1};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_ROOT_STORAGE_H_
