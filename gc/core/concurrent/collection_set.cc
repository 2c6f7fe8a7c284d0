#include "gc/core/concurrent/collection_set.h"

#include <algorithm>

namespace gangway::gc {
namespace {

// The share of garbage that pays for copying the rest of a region. The more room
// the live data leaves, the longer a region is left to die by itself.
double MinGarbageShare(const RegionTable& regions, size_t live_bytes, Effort effort) {
  constexpr double kThorough = 1.0 / 64;
  constexpr double kLeast = 1.0 / 16;
  constexpr double kMost = 0.4;
  if (effort == Effort::kMoveAll) return 0;
  if (effort >= Effort::kThorough) return kThorough;
  const size_t capacity =
      (regions.used_count() + regions.AvailableCount() + 1) * regions.region_bytes();
  const double room = 1 - static_cast<double>(live_bytes) / static_cast<double>(capacity);
  return std::clamp(room / 2, kLeast, kMost);
}

size_t ShareOf(size_t bytes, double share) {
  return static_cast<size_t>(static_cast<double>(bytes) * share);
}

}  // namespace

std::vector<Region*> SweepAndSelect(CollectedHeap& heap, size_t live_bytes, Effort effort) {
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

  std::ranges::sort(chosen, {}, [](const Region* region) {
    return std::pair(region->marked_bytes, region->index);
  });
  const double share = MinGarbageShare(regions, live_bytes, effort);
  const size_t max_live = ShareOf(regions.region_bytes(), 1 - share);
  size_t count = 0;
  size_t live = 0;
  for (const Region* region : chosen) {
    if (region->marked_bytes > max_live) break;
    live += region->marked_bytes;
    ++count;
  }
  // Moving anything at all means updating references in the whole heap, which a small gain is not
  // worth.
  const size_t gain = count * regions.region_bytes() - live;
  if (effort == Effort::kUsual && gain < ShareOf(live_bytes, share / 4)) count = 0;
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
