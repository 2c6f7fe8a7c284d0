#include "gc/g1/concurrent_cycle.h"

#include "base/mutex.h"
#include "gc/core/heap/blocking.h"
#include "gc/core/heap/pause.h"
#include "gc/core/heap/recorder.h"
#include "gc/core/verify/verifier.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {

ConcurrentCycle::ConcurrentCycle(G1CollectedHeap& heap)
    : heap_(heap),
      marker_(heap, heap.fields()),
      rebuild_(heap),
      thread_("G1 Marker", heap.account(), [this] {
        while (Advance()) {
        }
        return stopped_ ? kNever : heap_.upkeep().Run();
      }) {}

bool ConcurrentCycle::IsKnownDead(Object* object) const {
  const Phase phase = phase_;
  return (phase == Phase::kRebuild || phase == Phase::kCleanup) && !heap_.marks().IsLive(object);
}

bool ConcurrentCycle::AllowsReclaiming(const Region& head) const {
  if (idle() || phase_ == Phase::kClear) return true;
  const Shape& shape = heap_.model().ShapeOf(ObjectAt(head.bottom));
  return shape.kind == ShapeKind::kPrimitiveArray ||
         (phase_ != Phase::kRebuild && head.tams == head.bottom);
}

void ConcurrentCycle::SetPhase(Phase phase) {
  ScopedLock lock(mutex_);
  phase_ = phase;
  if (phase == Phase::kIdle) ++cycles_ended_;
  phase_start_ = NowNanos();
  phase_changed_.NotifyAll();
}

void ConcurrentCycle::Start() {
  if (!thread_.Wake()) return;
  event_ = {.kind = EventKind::kConcurrentCycle,
            .id = heap_.NextCollectionId(),
            .collector = "G1 Concurrent GC",
            .action = "Concurrent Mark Cycle",
            .start_nanos = heap_.log().Uptime(),
            .before = heap_.Usage(),
            .covered_pools = G1CollectedHeap::kOldPool};
  announced_ = false;
  marker_.Start(heap_.policy().ShouldClearSoft());
  heap_.SetMarking(true);
  SetPhase(Phase::kMark);
  thread_.Wake();
}

void ConcurrentCycle::Abort() {
  if (idle()) return;
  heap_.log().Info("GC(%lu) Concurrent Mark Abort", event_.id);
  heap_.SetMarking(false);
  heap_.FlushSatbBuffers();
  heap_.satb().Clear();
  marker_.Abandon();
  rebuild_.Abandon();
  candidates_.clear();
  heap_.marks().ClearAll();
  SetPhase(Phase::kIdle);
}

// The marking will not count it, but it outlived the pause that took the snapshot.
void ConcurrentCycle::OnReclaiming(const Region& head, size_t bytes) {
  const bool marking = phase_ == Phase::kMark || phase_ == Phase::kRemark;
  if (marking && head.tams != head.bottom) event_.live_bytes += bytes;
}

bool ConcurrentCycle::AwaitEnd(Mutator& self) {
  Blocking blocking(heap_.host(), &self);
  ScopedLock lock(mutex_);
  const uint64_t ended = cycles_ended_;
  return WaitUnlessCancelled(heap_.host(), self, phase_changed_, mutex_,
                             [&] { return idle() || cycles_ended_ != ended || stopped_; }) &&
         !stopped_;
}

void ConcurrentCycle::Stop() {
  {
    ScopedLock lock(mutex_);
    stopped_ = true;
    phase_changed_.NotifyAll();
  }
  thread_.Stop();
}

bool ConcurrentCycle::Advance() {
  if (stopped_) return false;
  switch (phase_) {
    case Phase::kIdle:
      return false;
    case Phase::kMark:
      return Concurrently("Mark", Phase::kMark, Phase::kRemark, [this](StopCondition stop) {
        if (!std::exchange(announced_, true)) {
          heap_.log().Info("GC(%lu) Concurrent Mark Cycle", event_.id);
        }
        return marker_.Run(heap_.concurrent_gang(), stop) && marker_.Preclean(stop);
      });
    case Phase::kRemark:
      return InPause("Remark", Phase::kRemark, &ConcurrentCycle::Remark);
    case Phase::kRebuild:
      return Concurrently("Rebuild", Phase::kRebuild, Phase::kCleanup,
                          [this](StopCondition stop) { return rebuild_.Run(stop); });
    case Phase::kCleanup:
      return InPause("Cleanup", Phase::kCleanup, &ConcurrentCycle::Cleanup);
    case Phase::kClear:
      return Concurrently("Clear", Phase::kClear, Phase::kIdle,
                          [this](StopCondition stop) { return ClearMarks(stop); });
  }
  return false;
}

template <typename Work>
bool ConcurrentCycle::Concurrently(const char* name, Phase phase, Phase next, Work work) {
  heap_.breakpoints().At(name);
  SuspendibleSet::Membership member(heap_.suspendible());
  if (!member) return false;
  if (phase_ != phase) return true;
  if (ConcurrentPhase recorded(heap_, name);
      !work(StopCondition{.flag = &heap_.suspendible().yield_requested()})) {
    return true;
  }
  heap_.log().Detail("gc,marking", "GC(%lu) Concurrent %s %.3fms", event_.id, name,
                     Millis(NowNanos() - phase_start_));
  SetPhase(next);
  if (next == Phase::kIdle) Report();
  return true;
}

bool ConcurrentCycle::InPause(const char* name, Phase phase,
                              void (ConcurrentCycle::*work)(Pause&)) {
  heap_.breakpoints().At(name);
  Turn turn(heap_, nullptr);
  if (phase_ != phase || stopped_) return true;
  Pause pause(turn, name, "", event_.id);
  pause.event().collector = event_.collector;
  heap_.VerifyIf(heap_.config().verify_before);
  (this->*work)(pause);
  heap_.VerifyIf(heap_.config().verify_after);
  return true;
}

void ConcurrentCycle::Remark(Pause& pause) {
  heap_.FlushSatbBuffers();
  // A mutator's last buffer can lead to any amount of work; then it goes on concurrently.
  if (!marker_.Run(heap_.gang(),
                   {.deadline = NowNanos() + heap_.policy().pause_goal_nanos() / 4})) {
    SetPhase(Phase::kMark);
    return;
  }
  pause.EndPhase("Finalize Marking");
  heap_.SetMarking(false);
  heap_.refinement().set_enabled(false);
  const MarkResult result = marker_.Finish(heap_.gang());
  if (result.weak_roots_cleared) pause.set_weak_roots_cleared();
  event_.live_bytes += result.live_bytes;
  pause.EndPhase("Reference Processing");
  if (heap_.config().verify_after) VerifyMarking(heap_);
  SelectCandidates();
  rebuild_.Plan(!candidates_.empty());
  SetPhase(Phase::kRebuild);
  pause.EndPhase("Select Candidates");
}

void ConcurrentCycle::SelectCandidates() {
  for (Region& region : heap_.regions().all()) {
    // A region that is still being filled has little garbage, and must go on being filled.
    if (region.kind != RegionKind::kOld || region.tams != region.top) continue;
    const bool retained = &region == heap_.retained_old_region();
    if (IsAllGarbage(region)) {
      if (retained) heap_.set_retained_old_region(nullptr);
    } else if (heap_.policy().IsWorthEvacuating(region, retained)) {
      if (retained) heap_.set_retained_old_region(nullptr);
      heap_.remembered_sets().Track(region);
      candidates_.push_back(&region);
    }
  }
}

void ConcurrentCycle::Cleanup(Pause& pause) {
  for (Region& region : heap_.regions().all()) {
    if ((region.kind == RegionKind::kOld || region.kind == RegionKind::kHumongousStart) &&
        IsAllGarbage(region) && &region != heap_.retained_old_region()) {
      heap_.remembered_sets().Untrack(region);
      heap_.FreeRegions(region);
    }
  }
  heap_.DropCardsOfFreeRegions();
  heap_.policy().SetCandidates(candidates_, /*tolerate_waste=*/!heap_.upkeep().shrinking());
  candidates_.clear();
  if (heap_.roots().FinishUnloading()) pause.set_weak_roots_cleared();
  heap_.refinement().set_enabled(true);
  heap_.OnMarked(event_.live_bytes, heap_.log().Uptime() - event_.start_nanos);
  pause.event().covered_pools = G1CollectedHeap::kOldPool;
  SetPhase(Phase::kClear);
}

bool ConcurrentCycle::ClearMarks(StopCondition stop) {
  for (Region& region : heap_.regions().all()) {
    if (!region.has_marks) continue;
    heap_.marks().Clear(region);
    if (stop()) return false;
  }
  return true;
}

void ConcurrentCycle::Report() {
  event_.duration_nanos = heap_.log().Uptime() - event_.start_nanos;
  event_.after = heap_.Usage();
  event_.live_bytes_known = true;
  last_end_ = NowNanos();
  last_duration_ = event_.duration_nanos;
  heap_.log().Info("GC(%lu) Concurrent Mark Cycle %.3fms", event_.id,
                   Millis(event_.duration_nanos));
  heap_.host().OnEvent(event_);
}

}  // namespace gangway::gc
