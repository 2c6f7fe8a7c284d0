#include "gc/core/concurrent/collection_set.h"

#include <algorithm>

namespace gangway::gc {
namespace {

// The garbage that pays for copying the rest of a region.
size_t MinGarbageBytes(const RegionTable& regions, Effort effort) {
  constexpr size_t kUsualFraction = 4;
  constexpr size_t kTightFraction = 10;
  constexpr size_t kThoroughFraction = 64;
  if (effort == Effort::kMoveAll) return 0;
  if (effort >= Effort::kThorough) return regions.region_bytes() / kThoroughFraction;
  const bool tight = regions.AvailableCount() < regions.used_count() / 4;
  return regions.region_bytes() / (tight ? kTightFraction : kUsualFraction);
}

}  // namespace

std::vector<Region*> SweepAndSelect(CollectedHeap& heap, const Cycle& cycle, size_t budget) {
  constexpr size_t kMinGainFraction = 64;
  RegionTable& regions = heap.regions();
  std::vector<Region*> dead;
  std::vector<Region*> chosen;
  dead.reserve(regions.limit());
  chosen.reserve(regions.limit());
  // No region of the snapshot is allocated in again.
  regions.ForEachLocked([&](const Region& region) {
    if (region.tams == region.bottom || region.kind == RegionKind::kBoot) return;
    const Region& head = region.is_humongous() ? regions.at(region.head) : region;
    if (head.marked_bytes == 0) {
      dead.push_back(&regions.at(region.index));
    } else if (region.is_regular()) {
      chosen.push_back(&regions.at(region.index));
    }
  });
  for (Region* region : dead) regions.Free(*region);

  std::ranges::stable_sort(chosen, {}, &Region::marked_bytes);
  const size_t max_live = regions.region_bytes() - MinGarbageBytes(regions, cycle.effort());
  size_t count = 0;
  size_t live = 0;
  for (const Region* region : chosen) {
    if (region->marked_bytes > max_live || live + region->marked_bytes > budget) break;
    live += region->marked_bytes;
    ++count;
  }
  // Whatever moves, references to it must be looked for in the whole heap.
  const size_t gain = count * regions.region_bytes() - live;
  if (cycle.effort() == Effort::kUsual && gain < cycle.live_bytes() / kMinGainFraction) count = 0;
  chosen.resize(count);
  return chosen;
}

std::vector<Region*> PinnedRegions(CollectedHeap& heap) {
  std::vector<Region*> pinned;
  for (Mutator* mutator : heap.mutators()) {
    if (mutator->critical_depth == 0) continue;
    heap.ForEachStackRoot(*mutator, [&](Object** slot) {
      if (heap.model().ShapeOf(*slot).is_array()) pinned.push_back(&heap.regions().Of(*slot));
    });
  }
  return pinned;
}

}  // namespace gangway::gc
