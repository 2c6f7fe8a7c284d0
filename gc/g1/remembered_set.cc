#include "gc/g1/remembered_set.h"

#include <bit>
#include <utility>

#include "base/mutex.h"
#include "gc/object.h"

namespace gangway::gc {

SideTable& RememberedSets::table(int region_shift) {
  table_.shift = region_shift - std::countr_zero(sizeof(void*));
  return table_;
}

void RememberedSets::Track(const Region& region) {
  // Every young pause scans the cards of every humongous object.
  constexpr size_t kHumongousLimit = 64;
  const bool humongous = region.is_humongous();
  sets()[region.index] = new RememberedSet(
      account_, humongous ? kHumongousLimit : regions_.region_bytes() / kObjectAlignment);
  StoreRelease(regions_.states() + region.index,
               humongous ? kTrackedBit | kHumongousBit : kTrackedBit);
}

void RememberedSets::Untrack(const Region& region) {
  if (Of(region.index) == nullptr) return;
  delete std::exchange(sets()[region.index], nullptr);
  regions_.states()[region.index] = 0;
}

void RememberedSets::UntrackAll() {
  for (const Region& region : regions_.all()) {
    if (region.is_regular() || region.is_humongous()) Untrack(region);
  }
}

void RememberedSets::Add(size_t region_index, CardIndex card) {
  RememberedSet& set = *Of(region_index);
  ScopedLock lock(set.lock);
  if (set.overflowed || (!set.cards.empty() && set.cards.back() == card)) return;
  const bool must_grow = set.cards.size() == set.cards.capacity();
  if (set.cards.size() >= set.limit || (must_grow && account_.committed() > account_.limit())) {
    set.overflowed = true;
    Discard(set.cards);
    return;
  }
  set.cards.push_back(card);
}

}  // namespace gangway::gc
