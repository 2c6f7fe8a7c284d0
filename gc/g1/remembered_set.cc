#include "gc/g1/remembered_set.h"

#include <bit>
#include <utility>

#include "base/check.h"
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
  GW_ASSERT(Of(region.index) == nullptr);
  GW_ASSERT(region.kind == RegionKind::kOld || region.kind == RegionKind::kHumongousStart);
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

void RememberedSet::Add(CardIndex card) {
  ScopedLock lock(lock_);
  if (overflowed_ || (!cards_.empty() && cards_.back() == card)) return;
  const MemoryAccount& account = cards_.get_allocator().account();
  const bool must_grow = cards_.size() == cards_.capacity();
  if (cards_.size() >= limit_ || (must_grow && account.committed() > account.limit())) {
    overflowed_ = true;
    Discard(cards_);
    return;
  }
  cards_.push_back(card);
}

}  // namespace gangway::gc
