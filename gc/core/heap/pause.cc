#include "gc/core/heap/pause.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <thread>
#include <utility>

#include "base/mutex.h"
#include "base/os/clock.h"
#include "gc/core/heap/blocking.h"
#include "gc/core/heap/recorder.h"

namespace gangway::gc {
namespace {

constexpr int64_t kPausePerGap = 8;
// Long enough for a thread to get a core on a busy machine.
constexpr int64_t kLongestGap = 8 * kMillisecond;
// No thread would wake in less.
constexpr int64_t kShortestGap = 100 * kMicrosecond;

}  // namespace

Turn::Turn(CollectedHeap& heap, Mutator* self, Mode mode) : heap_(heap), self_(self) {
  uint64_t turns_ended = 0;
  {
    ScopedLock lock(heap.turn_mutex_);
    held_ = !std::exchange(heap.turn_taken_, true);
    turns_ended = heap.turns_ended_;
  }
  if (held_ || mode == Mode::kIfFree) return;
  Blocking blocking(heap.host(), self);
  ScopedLock lock(heap.turn_mutex_);
  auto is_over = [&] {
    return mode == Mode::kOrFollow ? heap.turns_ended_ != turns_ended : !heap.turn_taken_;
  };
  if (mode == Mode::kWait) {
    while (!is_over()) heap.turn_ended_.Wait(heap.turn_mutex_);
  } else if (!WaitUnlessCancelled(heap.host(), *self, heap.turn_ended_, heap.turn_mutex_,
                                  is_over)) {
    return;
  }
  if (mode != Mode::kOrFollow) held_ = heap.turn_taken_ = true;
}

Turn::~Turn() {
  if (!held_) return;
  ScopedLock lock(heap_.turn_mutex_);
  heap_.turn_taken_ = false;
  ++heap_.turns_ended_;
  heap_.turn_ended_.NotifyAll();
}

Pause::Pause(const Turn& turn, const char* action, const char* cause, uint64_t id)
    : heap_(turn.heap()), self_(turn.self()) {
  if (const int64_t gap = heap_.next_pause_allowed_ - NowNanos(); gap >= kShortestGap) {
    Blocking blocking(heap_.host(), self_);
    std::this_thread::sleep_for(std::chrono::nanoseconds(gap));
  }
  const int64_t requested = NowNanos();
  heap_.suspendible().RequestYield();
  heap_.host().StopTheWorld(self_);
  phase_start_ = start_ = NowNanos();
  event_.start_nanos = heap_.log().UptimeAt(start_);
  heap_.suspendible().AwaitYield();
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
    log.Phase(log_form_ == LogForm::kDetail, event_.id, "Pause", event_.action,
              event_.duration_nanos);
    return;
  }
  const bool has_cause = *event_.cause != '\0';
  log.Info("GC(%lu) Pause %s%s%s%s %zuM->%zuM(%zuM) %.3fms", event_.id, event_.action,
           has_cause ? " (" : "", event_.cause, has_cause ? ")" : "", event_.before.used / kMiB,
           event_.after.used / kMiB, event_.after.committed / kMiB, Millis(event_.duration_nanos));
}

AllocationStall::AllocationStall(CollectedHeap& heap, const char* collector)
    : heap_(heap),
      event_{.kind = EventKind::kAllocationStall,
             .collector = collector,
             .action = "Allocation Stall",
             .start_nanos = heap.log().Uptime(),
             .before = heap.Usage()} {}

AllocationStall::~AllocationStall() {
  constexpr size_t kThreadNameBytes = 16;
  event_.duration_nanos = heap_.log().Uptime() - event_.start_nanos;
  event_.after = heap_.Usage();
  std::array<char, kThreadNameBytes> name{};
  pthread_getname_np(pthread_self(), name.data(), name.size());
  heap_.log().Info("Allocation Stall (%s) %.3fms", name.data(), Millis(event_.duration_nanos));
  heap_.host().OnEvent(event_);
}

}  // namespace gangway::gc
