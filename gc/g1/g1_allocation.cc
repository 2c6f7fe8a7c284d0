// How G1 gets from an empty TLAB to memory, or to OutOfMemoryError. A thread goes through these
// steps until one gives it memory. If it is cancelled, it gives up between any two.
//
//   1. It takes a piece of the eden region that all mutators share, by CAS.
//   2. It takes a new eden region, under the heap lock, if the policy allows one more.
//   3. It runs a young pause, and then mixed pauses for as long as they gain something.
//   4. It waits for a running marking to end, and starts again.
//   5. It runs a full collection, and then one that also clears soft references.
#include <algorithm>
#include <optional>

#include "base/mutex.h"
#include "gc/core/heap/allocation_stall.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {

Block G1CollectedHeap::AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) {
  if (const Block block = alloc_region_.TryAllocate(minimum, desired)) return block;
  AllocationRequest request{.minimum = minimum, .desired = desired};
  Satisfy(self, request);
  if (!request.block) return {};
  periodic_gc_.OnAllocated(regions().region_bytes());
  // The pause of a small eden is short even if it must fault its to-space in, and many a plugin
  // never gets to its first. Nor is to-space made far ahead for a program that has allocated too
  // little for an idle collection, which would give it back.
  const size_t eden_regions = eden_regions_;
  const size_t eden_bytes = eden_regions * regions().region_bytes();
  const bool is_small = eden_bytes <= (collections_ == 0 ? G1Policy::kFirstEdenBytes : kMiB);
  const bool is_pause_near = eden_bytes + regions().region_bytes() >= policy_.eden_target_bytes();
  if (!is_small && (is_pause_near || (collections_ != 0 && idle_watch().is_set())))
    prefaulter_.EnsureReady(policy_.WorstToSpace(eden_regions));
  host().OnUsage(Usage());
  return request.block;
}

Region* G1CollectedHeap::ClaimHumongous(Mutator& self, size_t bytes) {
  AllocationRequest request{.minimum = bytes, .desired = bytes, .humongous = true};
  Satisfy(self, request);
  return request.block ? &regions().Of(request.block.start) : nullptr;
}

void G1CollectedHeap::OnHumongousAllocated(std::span<Region> series) {
  remembered_sets_.Track(series.front());
  const auto bytes = static_cast<size_t>(series.back().top - series.front().bottom);
  old_used_bytes_ += bytes;
  old_region_bytes_ += series.size() * regions().region_bytes();
  grown_bytes_ += bytes;
  periodic_gc_.OnAllocated(bytes);
  // No pause may be near, if the program allocates little else.
  if (!live_bytes_watch().above_level() && live_bytes_watch().ShouldMark(grown_bytes_)) {
    RequestCycle(kLiveBytesCause);
    cycle_->Wake();
  }
  host().OnUsage(Usage());
}

bool G1CollectedHeap::TrySatisfy(AllocationRequest& request, bool force) {
  ScopedLock lock(mutex_);
  request.block =
      request.humongous ? AllocateSeries(request, force) : AllocateInEden(request, force);
  return static_cast<bool>(request.block);
}

Block G1CollectedHeap::AllocateInEden(const AllocationRequest& request, bool force) {
  // Another thread may have installed a region meanwhile.
  if (const Block block = alloc_region_.TryAllocate(request.minimum, request.desired)) return block;
  if (!force && !policy_.CanGrowEden(eden_.size(), cards_.queued())) return {};
  Region* region = TakeYoungRegion(RegionKind::kEden);
  if (region == nullptr) return {};
  alloc_region_.Retire();
  eden_.push_back(region);
  eden_regions_ = eden_.size();
  const Block block = region->Allocate(request.minimum, request.desired);
  alloc_region_.Install(region);
  return block;
}

// Humongous objects count against the young target, since young pauses reclaim most.
Block G1CollectedHeap::AllocateSeries(const AllocationRequest& request, bool force) {
  const size_t count = DivideUp(request.minimum, regions().region_bytes());
  const size_t bytes = count * regions().region_bytes();
  if (!force && !policy_.CanAllocateHumongous(humongous_since_pause_, count, eden_.size()))
    return {};
  const Region* head = regions().TakeSeries(request.minimum);
  if (head == nullptr) return {};
  humongous_since_pause_ += bytes;
  return {.start = head->bottom, .bytes = request.minimum};
}

void G1CollectedHeap::Satisfy(Mutator& self, AllocationRequest& request) {
  // The first marking waited for may have begun before most of the garbage was made.
  constexpr int kMaxStalls = 2;
  std::optional<GcLocker::Claim> claim;
  for (int stalls = 0, round = 0;; ++round) {
    if (claim && !claim->is_granted()) {
      AllocationStall stall(*this, "G1 Young Generation");
      if (!claim->Await(self)) return;
    }
    const bool may_stall = stalls < kMaxStalls;
    const uint64_t collections = collections_;
    if (TrySatisfy(request, false) || (round != 0 && host().IsCancelled(self))) return;
    {
      PausePermit permit(*this, &self, PausePermit::Mode::kIfFreeElseAwaitRelease);
      if (!permit.held() || collections != collections_) continue;
      if (!locker().Close()) {
        if (TrySatisfy(request, true) || self.critical_depth != 0) return;
        claim.emplace(locker());
        continue;
      }
      const bool satisfied = SatisfyByEvacuating(permit, request, may_stall);
      const bool stall = !satisfied && may_stall && !cycle_->idle();
      if (!satisfied && !stall) SatisfyByCompacting(permit, request);
      locker().Open();
      if (!stall) return;
    }
    claim.reset();
    AllocationStall stall(*this, "G1 Concurrent GC");
    if (!cycle_->AwaitEnd(self) && host().IsCancelled(self)) return;
    ++stalls;
  }
}

// Each attempt is made inside the pause, so that no other thread gets there first.
bool G1CollectedHeap::SatisfyByEvacuating(const PausePermit& permit, AllocationRequest& request,
                                          bool may_stall) {
  const char* cause = request.humongous ? "G1 Humongous Allocation" : "G1 Evacuation Pause";
  for (bool first = true;; first = false) {
    Pause pause(permit, "", cause);
    const size_t candidates = policy_.candidate_count();
    YoungPause(pause);
    periodic_gc_.OnMutatorPause();
    // The first pause may have had no room for old regions besides the young.
    const bool mix_again = policy_.has_candidates() && regions().AvailableCount() != 0 &&
                           (first || policy_.candidate_count() < candidates);
    // The last regions are kept for copying into, while that can still gain some.
    const bool more_to_gain = mix_again || (may_stall && !cycle_->idle());
    if (!(more_to_gain && policy_.IsNearlyFull()) && TrySatisfy(request, true)) return true;
    if (!mix_again || host().IsCancelled(*permit.self())) return false;
  }
}

void G1CollectedHeap::SatisfyByCompacting(const PausePermit& permit, AllocationRequest& request) {
  for (const bool last_resort : {false, true}) {
    if (!last_resort && owes_last_resort_) continue;
    const bool cancelled = host().IsCancelled(*permit.self());
    owes_last_resort_ = cancelled && last_resort;
    if (cancelled) return;
    Pause pause(permit, "", "G1 Compaction Pause");
    FullPause(pause, last_resort);
    const bool fruitless = policy_.IsAllButFull();
    if (fruitless && !last_resort) continue;
    if (overhead_limit_.IsExceededAfter(fruitless)) return;
    if (TrySatisfy(request, true)) return;
  }
}

}  // namespace gangway::gc
