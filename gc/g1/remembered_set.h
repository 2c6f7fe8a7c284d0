// A region's remembered set lists the cards elsewhere that may refer into it, so that a pause can
// collect the region without scanning the whole heap. A region that has one is called tracked.
//
// Only regions that a pause may choose to collect are tracked: the candidates for mixed pauses, and
// humongous objects that few others refer to. Young regions need no set, because every pause
// collects them all, and finds the references to them on the dirty cards.
#ifndef GANGWAY_GC_G1_REMEMBERED_SET_H_
#define GANGWAY_GC_G1_REMEMBERED_SET_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/memory/charged_vector.h"
#include "base/mutex.h"
#include "gc/core/space/region_table.h"
#include "gc/g1/card.h"

namespace gangway::gc {

// Its cards can repeat or be stale. A pause sorts that out as it merges them into the card table.
class RememberedSet {
 public:
  RememberedSet(MemoryAccount& account, size_t limit) : cards_(account), limit_(limit) {}

  // Any thread may add.
  void Add(CardIndex card);

  // These three are for a pause, while none of its workers runs. Nobody adds then, so they take no
  // lock, and Clang's check is off.
  std::span<const CardIndex> cards() const ABSL_NO_THREAD_SAFETY_ANALYSIS { return cards_; }
  void Clear() ABSL_NO_THREAD_SAFETY_ANALYSIS { cards_.clear(); }
  // Whether cards were dropped for want of room, so that the region cannot be collected.
  bool overflowed() const ABSL_NO_THREAD_SAFETY_ANALYSIS { return overflowed_; }

  // The running pause has seen a reference to this humongous object.
  std::atomic<bool> reached{false};

 private:
  SpinLock lock_{LockRank::kRememberedSet};
  bool overflowed_ ABSL_GUARDED_BY(lock_) = false;
  ChargedVector<CardIndex> cards_ ABSL_GUARDED_BY(lock_);
  const size_t limit_;
};

// The sets of all tracked regions.
class RememberedSets {
 public:
  RememberedSets(RegionTable& regions, MemoryAccount& account)
      : regions_(regions), account_(account) {}
  ~RememberedSets() { UntrackAll(); }

  SideTable& table(int region_shift);

  // Call this for a humongous object before anything refers to it, and for an old region before the
  // rebuild.
  void Track(const Region& region);
  void Untrack(const Region& region);
  void UntrackAll();
  // Null unless the region is tracked.
  RememberedSet* Of(size_t region_index) const { return sets()[region_index]; }

 private:
  RememberedSet** sets() const { return reinterpret_cast<RememberedSet**>(table_.bytes); }

  RegionTable& regions_;
  MemoryAccount& account_;
  SideTable table_;
};

// One thread's memory of the card that it last added to each of some regions,
// which saves taking their locks again. It must not outlive a pause.
class FromCardCache {
 public:
  void Clear() { entries_.fill(0); }

  void Add(RememberedSets& sets, size_t region_index, CardIndex card) {
    const uint64_t key = uint64_t{card} << 32 | region_index;
    uint64_t& entry = entries_[region_index % entries_.size()];
    if (entry == key) return;
    entry = key;
    sets.Of(region_index)->Add(card);
  }

 private:
  std::array<uint64_t, 64> entries_{};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_REMEMBERED_SET_H_
