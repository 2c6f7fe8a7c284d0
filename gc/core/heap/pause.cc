#include "gc/core/heap/pause.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/check.h"
#include "base/os/clock.h"
#include "base/os/threads.h"
#include "gc/core/heap/blocking_scope.h"
#include "gc/core/heap/recorder.h"

namespace gangway::gc {
namespace {

// The gap after a pause is an eighth of its length, within the two bounds below.
constexpr int64_t kPausePerGap = 8;
// Long enough for a thread to get a core on a busy machine.
constexpr int64_t kLongestGap = 8 * kMillisecond;
// No thread would wake in less.
constexpr int64_t kShortestGap = 100 * kMicrosecond;

}  // namespace

Pause::Pause(const PausePermit& permit, const char* action, const char* cause, uint64_t id)
    : heap_(permit.heap()), self_(permit.self()) {
  GW_ASSERT(permit.held() && !heap_.in_pause_);
  if (const int64_t gap = heap_.next_pause_allowed_ - NowNanos(); gap >= kShortestGap) {
    BlockingScope blocking(heap_.host(), self_);
    SleepNanos(gap);
  }
  const int64_t requested = NowNanos();
  heap_.suspendible().RequestYield();
  heap_.host().StopTheWorld(self_);
  phase_start_ = start_ = NowNanos();
  event_.start_nanos = heap_.log().UptimeAt(start_);
  heap_.suspendible().AwaitYield();
  heap_.in_pause_ = true;
  event_.id = id == kNewId ? heap_.NextCollectionId() : id;
  event_.action = action;
  event_.cause = cause;
  event_.time_to_safepoint_nanos = start_ - requested;
  event_.before = heap_.Usage();
  RecordRegions(heap_, false);
  EndPhase("Suspend Concurrent Work");
}

void Pause::EndPhase(const char* name) {
  if (!heap_.log().detailed() && !heap_.config().record_detail) return;
  RecordPhase(heap_, name, phase_start_, false);
  const int64_t now = NowNanos();
  const int64_t nanos = now - std::exchange(phase_start_, now);
  if (phase_count_ < kMaxPhases) phases_[phase_count_++] = {.name = name, .nanos = nanos};
}

void Pause::EndCollection() {
  if (!std::exchange(collection_ended_, true)) event_.after = heap_.Usage();
}

Pause::~Pause() {
  EndCollection();
  RecordRegions(heap_, false);
  RecordPhase(heap_, "Other", phase_start_, false);
  Host& host = heap_.host();
  event_.duration_nanos = NowNanos() - start_;
  heap_.in_pause_ = false;
  host.ResumeTheWorld(self_);
  heap_.next_pause_allowed_ =
      NowNanos() + std::min(event_.duration_nanos / kPausePerGap, kLongestGap);
  Log();
  host.OnEvent(event_);
  // Only now, so that concurrent work reports after the pause that began it.
  heap_.suspendible().Resume();
  if (weak_roots_cleared_) host.OnWeakRootsCleared();
  if (heap_.HasPendingReferences()) host.OnReferencesPending();
}

void Pause::Log() const {
  const GcLog& log = heap_.log();
  for (const Phase& phase : std::span(phases_.data(), phase_count_)) {
    log.Detail("gc,phases", "GC(%lu)   %s: %.3fms", event_.id, phase.name, Millis(phase.nanos));
  }
  log.Detail("gc,safepoint", "GC(%lu) Time to safepoint: %.3fms", event_.id,
             Millis(event_.time_to_safepoint_nanos));
  if (log_form_ != LogForm::kWithSizes) {
    log.Phase(log_form_ == LogForm::kDetail ? "gc,phases" : nullptr, event_.id, "Pause",
              event_.action, event_.duration_nanos);
    return;
  }
  const bool has_cause = *event_.cause != '\0';
  log.Info("GC(%lu) Pause %s%s%s%s %zuM->%zuM(%zuM) %.3fms", event_.id, event_.action,
           has_cause ? " (" : "", event_.cause, has_cause ? ")" : "", event_.before.used / kMiB,
           event_.after.used / kMiB, event_.after.committed / kMiB, Millis(event_.duration_nanos));
}

}  // namespace gangway::gc
