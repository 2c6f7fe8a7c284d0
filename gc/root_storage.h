// The roots that are on no thread's stack: global handles, class mirrors, interned strings and the
// like. Each is a slot outside the heap, named by a RootId, which holds a reference in the same
// encoding as a field.
//
// Any thread may add and remove slots, even during a pause, so a collector updates them by CAS.
// Slots never move. A second array holds a state for each: its kind while it is in use, and
// otherwise the link of the free list. Both arrays are charged to the VM's account in groups of
// 1,024 slots.
#ifndef GANGWAY_GC_ROOT_STORAGE_H_
#define GANGWAY_GC_ROOT_STORAGE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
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

class RootStorage {
 public:
  // The head of the heap's list of pending references.
  static constexpr RootId kPendingReferences = 1;

  RootStorage(uint32_t slot_size, MemoryAccount& account)
      : slot_size_(slot_size), account_(account) {}
  ~RootStorage();

  // Returns a new slot that holds null, or zero when memory has run out. It never reaches a
  // safepoint.
  RootId Add(RootKind kind);
  void Remove(RootId id);
  // Gives back the pages on which all slots are free. They can still be read.
  void Trim();
  void* slot(RootId id) const { return memory_.start() + size_t{id} * slot_size_; }

  // Whether the shapes that a kClass slot keeps alive may now be freed. The slot turns null earlier
  // than this, while the collector may still read the shapes of dead instances.
  bool IsUnloaded(RootId id) const { return LoadAcquire(&states_[id]) == kUnloaded; }

  // The rest is for the collector.
  [[nodiscard]] bool Reserve();
  // Ids in use are below this.
  RootId limit() const { return limit_.load(std::memory_order_acquire); }
  bool Is(RootId id, RootKind kind) const { return LoadRelaxed(&states_[id]) == StateOf(kind); }
  // Call this after clearing a kClass slot.
  void BeginUnloading(RootId id) {
    CompareAndSwap(&states_[id], StateOf(RootKind::kClass), kDying);
  }
  // Call this once no dead object will be read again. It makes IsUnloaded true of the slots whose
  // unloading has begun, and returns whether there were any.
  bool FinishUnloading();

  // What an image holds besides the slots: the states and the free list's head. A kClass slot is
  // saved as a strong one, since a dead object stays in an image, and needs its shape to be
  // skipped.
  void SaveStates(std::span<uint32_t> to) const;
  RootId first_free() {
    ScopedLock lock(lock_);
    return first_free_;
  }
  [[nodiscard]] bool Restore(RootId limit, RootId first_free, const void* slots,
                             const void* states);

 private:
  // The states that follow those of the three kinds. A free slot's state is the next free id,
  // shifted left by kLinkShift, so its low bits are zero.
  static constexpr uint32_t kDying = 4;
  static constexpr uint32_t kUnloaded = 5;
  static constexpr int kLinkShift = 3;
  static constexpr uint32_t StateOf(RootKind kind) { return static_cast<uint32_t>(kind) + 1; }

  size_t ChargeFor(size_t slots) const { return slots * (slot_size_ + sizeof(uint32_t)); }
  bool EnsureCapacity(RootId limit) ABSL_EXCLUSIVE_LOCKS_REQUIRED(lock_);
  bool IsFree(RootId id) const;
  void LinkFree(RootId id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(lock_);
  bool ReuseDiscardedGroup() ABSL_EXCLUSIVE_LOCKS_REQUIRED(lock_);

  Reservation memory_;
  GrowingRange slot_pages_ ABSL_GUARDED_BY(lock_);
  GrowingRange state_pages_ ABSL_GUARDED_BY(lock_);
  const uint32_t slot_size_;
  uint32_t* states_ = nullptr;
  MemoryAccount& account_;
  SpinLock lock_{LockRank::kRoots};
  RootId first_free_ ABSL_GUARDED_BY(lock_) = 0;
  RootId capacity_ ABSL_GUARDED_BY(lock_) = 0;
  // Slots are charged in groups. These are the first ids of those that Trim has given back, in
  // falling order. Their slots are in no free list.
  std::vector<RootId> discarded_groups_ ABSL_GUARDED_BY(lock_);
  size_t removed_since_trim_ ABSL_GUARDED_BY(lock_) = 0;
  std::atomic<RootId> limit_{1};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_ROOT_STORAGE_H_
