#include "gc/core/cycle/cycle.h"

#include <string_view>

#include "base/check.h"
#include "gc/core/heap/recorder.h"

namespace gangway::gc {

Cycle::Cycle(CollectedHeap& heap, const PausePermit* permit, const CycleStyle& style,
             const CycleSignals& signals, const char* cause)
    : heap_(heap),
      permit_(permit),
      style_(style),
      signals_(signals),
      event_{.kind = EventKind::kConcurrentCycle,
             .id = heap.NextCollectionId(),
             .collector = style.cycle_collector,
             .action = style.action,
             .cause = cause,
             .start_nanos = heap.log().Uptime(),
             .before = heap.Usage(),
             .covered_pools = style.covered_pools,
             .live_bytes_known = true} {}

bool Cycle::ShouldBegin(const char* name) const {
  if (!pause_ && !aborted()) heap_.breakpoints().At(name);
  return !aborted();
}

void Cycle::InPause(const char* name, const std::function<void()>& work) {
  InPause(name, [&](Pause& pause) {
    work();
    if (!world_stopped()) pause.EndPhase(name);
  });
}

void Cycle::InPause(const char* name, const std::function<void(Pause&)>& work) {
  if (!ShouldBegin(name)) return;
  if (pause_) return work(*pause_);
  std::optional<PausePermit> own_permit;
  const PausePermit& permit = permit_ != nullptr ? *permit_ : own_permit.emplace(heap_, nullptr);
  // A pause that had the permit first may have aborted the cycle.
  if (aborted()) return;
  Pause pause(permit, name, "", event_.id);
  pause.event().collector = style_.pause_collector;
  pause.set_log_form(style_.pause_form);
  work(pause);
}

void Cycle::Concurrently(const char* name, const Work& work, const std::function<void()>& then) {
  const int64_t start = NowNanos();
  const size_t used_before = heap_.Usage().used;
  const StopCondition stop{.flag = permit_ != nullptr ? &signals_.interrupted
                                                      : &heap_.suspendible().yield_requested()};
  for (bool done = false; !done && ShouldBegin(name);) {
    std::optional<SuspendibleSet::Membership> member;
    if (pause_) {
      done = work({.flag = &signals_.stopped});
      pause_->EndPhase(name);
    } else if (signals_.interrupted) {
      if (!aborted()) FinishInPause("Degenerated GC", stage_);
    } else if (!member.emplace(heap_.suspendible()) || aborted()) {
      // The heap is being stopped, or the pause that this thread waited for has aborted the cycle.
      Abort();
    } else {
      const ConcurrentPhase recorded(heap_, name);
      ran_concurrently_ = true;
      done = work(stop);
      // Work that only yields to a pause goes on afterwards, and is logged once, at its end.
      if (done || signals_.interrupted) LogPhase(name, start, used_before);
    }
    if (done && then) then();
  }
}

void Cycle::Uninterrupted(const char* name, const std::function<void()>& work) {
  Concurrently(name, [&](StopCondition) {
    work();
    return true;
  });
}

void Cycle::LogPhase(const char* name, int64_t start, size_t used_before) const {
  const GcLog& log = heap_.log();
  const int64_t nanos = NowNanos() - start;
  // HotSpot gives sizes for this one phase of Shenandoah's.
  if (std::string_view(name) != "cleanup")
    return log.Phase(style_.phase_tags, event_.id, "Concurrent", name, nanos);
  const HeapUsage after = heap_.Usage();
  log.Info("GC(%lu) Concurrent %s %zuM->%zuM(%zuM) %.3fms", event_.id, name, used_before / kMiB,
           after.used / kMiB, after.committed / kMiB, Millis(nanos));
}

void Cycle::FinishInPause(const char* action, const char* cause) {
  GW_ASSERT(permit_ != nullptr && !pause_);
  pause_.emplace(*permit_, action, cause, event_.id).event().collector = style_.pause_collector;
}

void Cycle::End() {
  // A cycle that ran wholly in one pause is reported as that pause.
  if (pause_ && !ran_concurrently_ && !aborted()) {
    Event& event = pause_->event();
    event.covered_pools = event_.covered_pools;
    event.live_bytes_known = true;
    event.live_bytes = event_.live_bytes;
    event.copied_bytes = event_.copied_bytes;
  }
  pause_.reset();
  event_.duration_nanos = heap_.log().Uptime() - event_.start_nanos;
  event_.after = heap_.Usage();
}

void Cycle::Report() const {
  if (ran_concurrently_ && !aborted()) heap_.host().OnEvent(event_);
}

}  // namespace gangway::gc
