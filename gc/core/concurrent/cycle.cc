#include "gc/core/concurrent/cycle.h"

#include <string_view>

#include "gc/core/heap/recorder.h"

namespace gangway::gc {

Cycle::Cycle(const Turn& turn, const CollectorTraits& traits, const CycleSignals& signals,
             const char* cause, Effort effort)
    : turn_(turn),
      heap_(turn.heap()),
      traits_(traits),
      signals_(signals),
      effort_(effort),
      event_{.kind = EventKind::kConcurrentCycle,
             .id = heap_.NextCollectionId(),
             .collector = traits.cycles,
             .action = "Concurrent Cycle",
             .cause = cause,
             .start_nanos = heap_.log().Uptime(),
             .before = heap_.Usage(),
             .covered_pools = 1,
             .live_bytes_known = true} {}

void Cycle::InPause(const char* name, const std::function<void()>& work) {
  if (!pause_) heap_.breakpoints().At(name);
  if (aborted()) return;
  if (pause_) {
    work();
    return;
  }
  Pause pause(turn_, name, "", event_.id);
  pause.event().collector = traits_.pauses;
  pause.set_log_form(traits_.logs_phases_only_in_detail ? Pause::LogForm::kDetail
                                                        : Pause::LogForm::kPlain);
  work();
  pause.EndPhase(name);
}

void Cycle::Concurrently(const char* name, const Work& work) {
  if (!pause_) heap_.breakpoints().At(name);
  for (bool done = false; !done && !aborted();) {
    if (pause_) {
      done = work({.flag = &signals_.stopped});
      pause_->EndPhase(name);
    } else if (signals_.interrupted) {
      if (!aborted()) FinishInPause("Degenerated GC", stage_);
    } else {
      const int64_t start = NowNanos();
      const size_t used_before = heap_.Usage().used;
      ConcurrentPhase recorded(heap_, name);
      ran_concurrently_ = true;
      done = work({.flag = &signals_.interrupted});
      LogPhase(name, start, used_before);
    }
  }
}

void Cycle::Briefly(const char* name, const std::function<void()>& work) {
  Concurrently(name, [&](StopCondition) {
    work();
    return true;
  });
}

void Cycle::LogPhase(const char* name, int64_t start, size_t used_before) const {
  const int64_t nanos = NowNanos() - start;
  if (std::string_view(name) != "cleanup") {
    heap_.log().Phase(traits_.logs_phases_only_in_detail, event_.id, "Concurrent", name, nanos);
    return;
  }
  const HeapUsage after = heap_.Usage();
  heap_.log().Info("GC(%lu) Concurrent %s %zuM->%zuM(%zuM) %.3fms", event_.id, name,
                   used_before / kMiB, after.used / kMiB, after.committed / kMiB, Millis(nanos));
}

void Cycle::FinishInPause(const char* action, const char* cause) {
  pause_.emplace(turn_, action, cause, event_.id).event().collector = traits_.pauses;
}

void Cycle::End() {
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
  if (ran_concurrently_ && !aborted()) heap_.host().OnEvent(event_);
}

}  // namespace gangway::gc
