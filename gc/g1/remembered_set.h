#ifndef GANGWAY_GC_G1_REMEMBERED_SET_H_
#define GANGWAY_GC_G1_REMEMBERED_SET_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/memory/charged_vector.h"
#include "base/mutex.h"
#include "gc/core/space/region_table.h"
#include "gc/g1/card.h"

namespace gangway::gc {

// Cards that may hold references into one region. They can repeat or be stale;
// a pause sorts that out as it merges them into the card table.
struct RememberedSet {
  RememberedSet(MemoryAccount& account, size_t limit) : cards(account), limit(limit) {}

  ChargedVector<CardIndex> cards;
  const size_t limit;
  SpinLock lock{LockRank::kRememberedSet};
  // Cards were dropped, so the region cannot be collected.
  bool overflowed = false;
  // The running pause has seen a reference to this humongous object.
  std::atomic<bool> reached{false};
};

// Only regions that a pause may collect are tracked: the candidates for mixed
// pauses, and humongous objects that few others refer to.
class RememberedSets {
 public:
  RememberedSets(RegionTable& regions, MemoryAccount& account)
      : regions_(regions), account_(account) {}
  ~RememberedSets() { UntrackAll(); }

  SideTable& table(int region_shift);

  // Before the first reference to a humongous object, or else before a rebuild.
  void Track(const Region& region);
  void Untrack(const Region& region);
  void UntrackAll();
  // Null unless the region is tracked.
  RememberedSet* Of(size_t region_index) const { return sets()[region_index]; }

  // Any thread may add.
  void Add(size_t region_index, CardIndex card);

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
    sets.Add(region_index, card);
  }

 private:
  std::array<uint64_t, 64> entries_{};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_REMEMBERED_SET_H_
