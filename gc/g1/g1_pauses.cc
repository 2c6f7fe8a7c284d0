// G1's young, mixed and full pauses, from the moment that the world has stopped: what each does
// before and after the copying or compacting itself, and what it tells the policy and the log.
#include <algorithm>

#include "base/check.h"
#include "gc/core/verify/verifier.h"
#include "gc/g1/g1_collected_heap.h"
#include "gc/g1/g1_verifier.h"
#include "gc/g1/young_collection.h"

namespace gangway::gc {

void G1CollectedHeap::RetireMutatorBuffers() {
  AssertAllocationStopped();
  RetireTlabs();
  alloc_region_.Install(nullptr);
  humongous_since_pause_ = 0;
  FlushCardBuffers();
}

void G1CollectedHeap::FlushCardBuffers() {
  for (Mutator* mutator : mutators()) OnDetach(*mutator);
  OnDetach(own_mutator_);
}

bool G1CollectedHeap::WantsMarking() {
  if (!cycle_->idle() || policy_.has_candidates()) return false;
  return cycle_request() != nullptr || policy_.ShouldStartMarking(OldBytes()) ||
         live_bytes_watch().ShouldMark(grown_bytes_ + survivor_bytes_);
}

void G1CollectedHeap::YoungPause(Pause& pause) {
  AssertAllocationStopped();
  GW_ASSERT(locker().closed() && !locker().has_holders());
  VerifyIf(config().verify_before);
  const int64_t start = NowNanos();
  RetireMutatorBuffers();
  const bool starts_marking = WantsMarking();
  const PausePlan plan = policy_.PlanPause(eden_.size(), cards_.queued(), starts_marking);
  PauseStats stats = YoungCollection(*this, pause, plan, eden_).Run();
  eden_.clear();
  RecountUsage();
  const size_t grown = grown_bytes_ + stats.promoted_bytes;
  grown_bytes_ = grown - std::min(grown, stats.reclaimed_humongous_bytes);
  stats.total_nanos = NowNanos() - start;
  policy_.OnPause(stats, OldBytes());
  refinement_.set_threshold(policy_.RefinementThreshold());
  ++collections_;

  Event& event = pause.event();
  event.collector = "G1 Young Generation";
  event.action = plan.old_regions.empty() ? "Young (Normal)" : "Young (Mixed)";
  event.covered_pools = kYoungPools | (plan.old_regions.empty() ? 0 : kOldPool);
  event.copied_bytes = stats.copied_bytes;
  if (starts_marking) {
    event.action = "Young (Concurrent Start)";
    cycle_request_ = nullptr;
    grown_bytes_ = 0;
    ++markings_begun_;
    policy_.OnMarkingStarted();
    cycle_->Start();
    pause.EndPhase("Mark Roots");
  }
  if (stats.failed) log().Info("GC(%lu) To-space exhausted", event.id);
  log().Detail("gc,task", "GC(%lu) Using %u workers of %u for evacuation", event.id, plan.workers,
               gang().total_workers());
  log().Detail("gc,copy",
               "GC(%lu) Copied %zu bytes in %.3fms, promoted %zu in place, scanned %zu cards in "
               "%.3fms, collected %zu old regions",
               event.id, stats.copied_bytes, Millis(stats.copy_nanos), stats.in_place_bytes,
               stats.cards, Millis(stats.card_nanos), plan.old_regions.size());
  VerifyIf(config().verify_after);
  pause.EndCollection();
}

void G1CollectedHeap::FullPause(Pause& pause, bool last_resort) {
  AssertAllocationStopped();
  GW_ASSERT(locker().closed() && !locker().has_holders());
  VerifyIf(config().verify_before);
  cycle_->Abort();
  refinement_.set_enabled(false);
  RetireMutatorBuffers();
  remembered_sets_.UntrackAll();
  for (Region& region : regions().all()) {
    if (region.is_young()) MakeOld(region);
  }
  eden_.clear();
  retained_old_region_ = nullptr;
  auto clean = [](void* card) { *static_cast<uint8_t*>(card) = kCleanCard; };
  cards_.young_queue().Drain(clean);
  cards_.dirty_queue().Drain(clean);

  Marker<G1Fields>& marker = cycle_->marker();
  ++markings_begun_;
  marker.Start(last_resort);
  marker.Run(gang());
  const MarkResult marked = marker.Finish(gang());
  if (config().verify_after) VerifyMarking(*this);
  pause.EndPhase("Mark Live Objects");

  const BlockOffsetTable offsets = cards_.offsets();
  Event& event = pause.event();
  event.copied_bytes = Compactor(*this, compaction_table_, &offsets).Run(last_resort);
  pause.EndPhase("Compact Heap");

  for (Region& region : regions().all()) {
    if (region.kind == RegionKind::kOld &&
        (retained_old_region_ == nullptr || region.used() < retained_old_region_->used())) {
      retained_old_region_ = &region;
    }
  }
  const bool unloaded = roots().FinishUnloading();
  if (marked.weak_roots_cleared || unloaded) pause.set_weak_roots_cleared();
  refinement_.set_enabled(true);
  RecountUsage();
  cycle_request_ = nullptr;
  grown_bytes_ = 0;
  policy_.OnFullCollection(marked.live_bytes, OldBytes());
  live_bytes_watch().OnMarked(marked.live_bytes, NowNanos() - pause.start());
  // Under a memory limit, the rest of the VM may be waiting for this.
  const size_t keep = std::max(OldBytes() + policy_.eden_target_bytes(), config().initial_bytes);
  while (regions().UncommitOne(keep)) {
  }
  ++collections_;

  event.collector = "G1 Old Generation";
  event.action = "Full";
  event.covered_pools = kYoungPools | kOldPool;
  event.live_bytes_known = true;
  event.live_bytes = marked.live_bytes;
  VerifyIf(config().verify_after);
  pause.EndCollection();
}

void G1CollectedHeap::OnMarked(size_t live_bytes, int64_t duration) {
  RecountUsage();
  policy_.OnMarked(live_bytes, OldBytes());
  live_bytes_watch().OnMarked(live_bytes, duration);
}

// Removes the cards of freed regions from the queues. Refinement can then trust that the region of
// every queued card still holds the objects that dirtied it.
void G1CollectedHeap::DropCardsOfFreeRegions() {
  FlushCardBuffers();
  for (PointerQueueSet* queue : {&cards_.young_queue(), &cards_.dirty_queue()}) {
    std::vector<void*> kept;
    queue->Drain([&](void* card) {
      if (cards_.RegionOf(cards_.IndexOfCard(card)).has_objects()) {
        kept.push_back(card);
      } else {
        *static_cast<uint8_t*>(card) = kCleanCard;
      }
    });
    PointerBuffer* buffer = nullptr;
    for (void* card : kept) queue->Enqueue(buffer, card);
    queue->Flush(buffer);
  }
}

void G1CollectedHeap::RecountUsage() {
  AssertAllocationStopped();
  size_t survivor_bytes = 0;
  size_t survivor_regions = 0;
  size_t old_bytes = 0;
  size_t old_regions = 0;
  for (const Region& region : regions().all()) {
    if (region.kind == RegionKind::kSurvivor) {
      survivor_bytes += region.used();
      ++survivor_regions;
    } else if (region.has_objects() && region.kind != RegionKind::kEden) {
      old_bytes += region.used();
      old_regions += region.kind == RegionKind::kBoot ? 0 : 1;
    }
  }
  eden_regions_ = eden_.size();
  survivor_bytes_ = survivor_bytes;
  survivor_region_bytes_ = survivor_regions * regions().region_bytes();
  old_used_bytes_ = old_bytes;
  old_region_bytes_ = old_regions * regions().region_bytes();
}

void G1CollectedHeap::VerifyIf(bool wanted) {
  if (wanted) VerifyG1Heap(*this);
}

}  // namespace gangway::gc
