#include "gc/g1/concurrent_cycle.h"

#include <utility>

#include "base/check.h"
#include "base/mutex.h"
#include "gc/core/heap/blocking_scope.h"
#include "gc/core/heap/pause.h"
#include "gc/core/verify/verifier.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

constexpr CycleStyle kStyle{.pause_collector = "G1 Concurrent GC",
                            .cycle_collector = "G1 Concurrent GC",
                            .action = "Concurrent Mark Cycle",
                            .covered_pools = G1CollectedHeap::kOldPool,
                            .pause_form = Pause::LogForm::kWithSizes,
                            .phase_tags = "gc,marking"};

}  // namespace

G1Cycle::G1Cycle(G1CollectedHeap& heap)
    : heap_(heap),
      marker_(heap, heap.fields()),
      rebuild_(heap),
      thread_("G1 Marker", heap.account(), heap.host().cpu(), [this] { return Step(); }) {}

bool G1Cycle::IsKnownDead(Object* object) const {
  const Phase phase = phase_;
  return (phase == Phase::kRebuild || phase == Phase::kRebuilt) && !heap_.marks().IsLive(object);
}

bool G1Cycle::AllowsReclaiming(const Region& head) const {
  if (idle() || phase_ == Phase::kClear) return true;
  const Shape& shape = heap_.model().ShapeOf(ObjectAt(head.bottom));
  return shape.kind == ShapeKind::kPrimitiveArray ||
         (phase_ != Phase::kRebuild && head.tams == head.bottom);
}

void G1Cycle::SetPhase(Phase phase) {
  ScopedLock lock(mutex_);
  // Any phase can be aborted. Otherwise each leads to the next.
  GW_ASSERT(phase == Phase::kIdle ? !idle()
                                  : static_cast<int>(phase) == static_cast<int>(phase_.load()) + 1);
  phase_ = phase;
  if (phase == Phase::kIdle) ++cycles_ended_;
  phase_changed_.NotifyAll();
}

void G1Cycle::Start() {
  if (!thread_.Wake()) return;
  GW_ASSERT(idle());
  latest_ = std::make_shared<Cycle>(heap_, /*permit=*/nullptr, kStyle, signals_, /*cause=*/"");
  marker_.Start(heap_.policy().ShouldClearSoft());
  heap_.SetMarking(true);
  SetPhase(Phase::kMark);
  {
    ScopedLock lock(mutex_);
    pending_ = latest_;
  }
  thread_.Wake();
}

void G1Cycle::Abort() {
  if (idle()) return;
  heap_.log().Info("GC(%lu) Concurrent Mark Abort", latest_->event().id);
  latest_->Abort();
  heap_.SetMarking(false);
  heap_.FlushSatbBuffers();
  heap_.satb().Clear();
  marker_.Abandon();
  rebuild_.Abandon();
  candidates_.clear();
  heap_.marks().ClearAll();
  SetPhase(Phase::kIdle);
}

// The object was live when the snapshot was taken, so it counts among the live bytes, though the
// marking will now skip it.
void G1Cycle::OnReclaiming(const Region& head, size_t bytes) {
  if (phase_ == Phase::kMark && head.tams != head.bottom) latest_->AddLiveBytes(bytes);
}

bool G1Cycle::AwaitEnd(Mutator& self) {
  BlockingScope blocking(heap_.host(), &self);
  ScopedLock lock(mutex_);
  const uint64_t ended = cycles_ended_;
  auto is_over = [&] {
    mutex_.AssertHeld();
    return idle() || cycles_ended_ != ended || signals_.stopped;
  };
  return WaitUnlessCancelled(heap_.host(), self, phase_changed_, mutex_, is_over) &&
         !signals_.stopped;
}

void G1Cycle::Stop() {
  {
    ScopedLock lock(mutex_);
    signals_.stopped = true;
    phase_changed_.NotifyAll();
  }
  thread_.Stop();
}

int64_t G1Cycle::Step() {
  for (;;) {
    ScopedLock lock(mutex_);
    const std::shared_ptr<Cycle> cycle = std::exchange(pending_, nullptr);
    lock.Unlock();
    if (cycle == nullptr) return signals_.stopped ? kNever : heap_.periodic_gc().Run();
    Run(*cycle);
  }
}

void G1Cycle::Run(Cycle& cycle) {
  bool announced = false;
  for (bool marked = false; !marked && !cycle.aborted();) {
    cycle.Concurrently("Mark", [&](StopCondition stop) {
      if (!std::exchange(announced, true))
        heap_.log().Info("GC(%lu) Concurrent Mark Cycle", cycle.event().id);
      return marker_.Run(heap_.concurrent_gang(), stop) && marker_.Preclean(stop);
    });
    InVerifiedPause(cycle, "Remark", [&](Pause& pause) { marked = Remark(cycle, pause); });
  }
  cycle.Concurrently(
      "Rebuild", [&](StopCondition stop) { return rebuild_.Run(stop); },
      [&] { SetPhase(Phase::kRebuilt); });
  InVerifiedPause(cycle, "Cleanup", [&](Pause& pause) { Cleanup(cycle, pause); });
  cycle.Concurrently(
      "Clear", [&](StopCondition stop) { return ClearMarks(stop); }, [&] { End(cycle); });
}

void G1Cycle::InVerifiedPause(Cycle& cycle, const char* name,
                              const std::function<void(Pause&)>& work) {
  cycle.InPause(name, [&](Pause& pause) {
    heap_.VerifyIf(heap_.config().verify_before);
    work(pause);
    heap_.VerifyIf(heap_.config().verify_after);
  });
}

bool G1Cycle::Remark(Cycle& cycle, Pause& pause) {
  GW_ASSERT(phase_ == Phase::kMark && heap_.marking());
  heap_.FlushSatbBuffers();
  // A mutator's last buffer can lead to any amount of work. If it does not fit a quarter of the
  // pause goal, the marking goes on concurrently.
  if (!marker_.Run(heap_.gang(),
                   {.deadline = NowNanos() + heap_.policy().pause_goal_nanos() / 4})) {
    return false;
  }
  pause.EndPhase("Finalize Marking");
  heap_.SetMarking(false);
  heap_.refinement().set_enabled(false);
  const MarkResult result = marker_.Finish(heap_.gang());
  if (result.weak_roots_cleared) pause.set_weak_roots_cleared();
  cycle.AddLiveBytes(result.live_bytes);
  pause.EndPhase("Reference Processing");
  if (heap_.config().verify_after) VerifyMarking(heap_);
  SelectCandidates();
  rebuild_.Plan(!candidates_.empty());
  SetPhase(Phase::kRebuild);
  pause.EndPhase("Select Candidates");
  return true;
}

void G1Cycle::SelectCandidates() {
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

void G1Cycle::Cleanup(const Cycle& cycle, Pause& pause) {
  for (Region& region : heap_.regions().all()) {
    if ((region.kind == RegionKind::kOld || region.kind == RegionKind::kHumongousStart) &&
        IsAllGarbage(region) && &region != heap_.retained_old_region()) {
      heap_.remembered_sets().Untrack(region);
      heap_.FreeRegions(region);
    }
  }
  heap_.DropCardsOfFreeRegions();
  heap_.policy().SetCandidates(candidates_, /*tolerate_waste=*/!heap_.periodic_gc().shrinking());
  candidates_.clear();
  if (heap_.roots().FinishUnloading()) pause.set_weak_roots_cleared();
  heap_.refinement().set_enabled(true);
  heap_.OnMarked(cycle.live_bytes(), heap_.log().Uptime() - cycle.event().start_nanos);
  pause.event().covered_pools = G1CollectedHeap::kOldPool;
  SetPhase(Phase::kClear);
}

bool G1Cycle::ClearMarks(StopCondition stop) {
  for (Region& region : heap_.regions().all()) {
    if (!region.has_marks) continue;
    heap_.marks().Clear(region);
    if (stop()) return false;
  }
  return true;
}

void G1Cycle::End(Cycle& cycle) {
  SetPhase(Phase::kIdle);
  cycle.End();
  const Event& event = cycle.event();
  heap_.periodic_gc().OnCycleEnd(event.duration_nanos);
  heap_.log().Info("GC(%lu) Concurrent Mark Cycle %.3fms", event.id, Millis(event.duration_nanos));
  cycle.Report();
}

}  // namespace gangway::gc
