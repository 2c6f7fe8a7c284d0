#include "gc/g1/to_space.h"

#include <algorithm>
#include <utility>

#include "base/mutex.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

constexpr size_t kMaxPlabBytes = 32 * kKiB;
constexpr size_t kPlabsPerRegion = 8;
// At most this share of a PLAB is given up to make room for an object.
constexpr size_t kPlabWasteFraction = 16;

}  // namespace

ToSpace::ToSpace(G1CollectedHeap& heap, size_t max_survivor_regions)
    : heap_(heap),
      plab_bytes_(std::min(kMaxPlabBytes, heap.regions().region_bytes() / kPlabsPerRegion)),
      max_survivor_regions_(max_survivor_regions),
      current_{nullptr, heap.retained_old_region()} {}

char* ToSpace::Allocate(Destination destination, Plab& plab, size_t bytes) {
  if (plab.exhausted) return nullptr;
  const bool refill = static_cast<size_t>(plab.end - plab.top) < plab_bytes_ / kPlabWasteFraction;
  if (refill) Retire(destination, plab);
  const Block block = Take(destination, bytes, refill ? std::max(bytes, plab_bytes_) : bytes);
  if (!block) {
    plab.exhausted = refill;
  } else if (refill) {
    plab.top = block.start + bytes;
    plab.end = block.start + block.bytes;
  }
  return block.start;
}

Block ToSpace::Take(Destination destination, size_t minimum, size_t desired) {
  ScopedLock lock(mutex_);
  Region*& current = current_[static_cast<size_t>(destination)];
  if (current != nullptr) {
    if (const Block block = current->Allocate(minimum, desired)) return block;
  }
  const bool survivor = destination == Destination::kSurvivor;
  if (survivor && survivors_.size() == max_survivor_regions_) return {};
  Region* fresh = survivor ? heap_.TakeYoungRegion(RegionKind::kSurvivor)
                           : heap_.regions().Take(RegionKind::kOld);
  if (fresh == nullptr) return {};
  if (survivor) survivors_.push_back(fresh);
  current = fresh;
  return current->Allocate(minimum, desired);
}

void ToSpace::GiveBack(Destination destination, char* start, char* end) {
  if (start == end) return;
  ScopedLock lock(mutex_);
  Region& region = heap_.regions().Of(start);
  if (region.top == end) {
    StoreRelaxed(&region.top, start);
  } else if (destination == Destination::kOld) {
    heap_.cards().offsets().Fill(start, end);
  } else {
    ObjectModel::Fill(start, end);
  }
}

void ToSpace::Undo(Destination destination, Plab& plab, char* start, size_t bytes) {
  if (plab.top == start + bytes) {
    plab.top = start;
  } else {
    GiveBack(destination, start, start + bytes);
  }
}

size_t ToSpace::SurvivorBytes() {
  ScopedLock lock(mutex_);
  size_t bytes = 0;
  for (const Region* region : survivors_) bytes += region->used();
  return bytes;
}

void ToSpace::Retire(Destination destination, Plab& plab) {
  GiveBack(destination, std::exchange(plab.top, nullptr), std::exchange(plab.end, nullptr));
}

}  // namespace gangway::gc
