#include "gc/g1/periodic_gc.h"

#include <algorithm>

#include "base/os/clock.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

constexpr int64_t kBetweenPauses = 10 * kMillisecond;

}  // namespace

void PeriodicGc::OnMutatorPause() {
  heap_.idle_watch().OnBusy();
  schedule_.OnProgramBusy();
  shrinking_ = false;
  if (!scheduled_ && (heap_.idle_watch().is_set() || heap_.live_bytes_watch().above_level())) {
    scheduled_ = true;
    heap_.cycle().Wake();
  }
}

void PeriodicGc::OnAllocated(size_t bytes) {
  if (heap_.idle_watch().OnAllocated(bytes)) heap_.cycle().Wake();
}

const char* PeriodicGc::DuePause(int64_t now, int64_t& next) {
  // Without room to copy into, mixed pauses would never end.
  if (heap_.policy().has_candidates() && heap_.regions().AvailableCount() == 0) return nullptr;
  if (const char* cause = heap_.cycle_request()) return cause;
  if (heap_.live_bytes_watch().above_level() && schedule_.TakeRecheck(now, next))
    return heap_.RequestCycle(kLiveBytesCause);
  auto is_due = [&](int64_t time) { return IdleSchedule::IsDue(time, now, next); };
  IdleWatch& watch = heap_.idle_watch();
  // A pause that finds the GC locker held keeps new holders out until it has run. An idle
  // collection is not worth that, so it is postponed.
  if (heap_.locker().has_holders() && watch.due() <= now) watch.OnBusy();
  if (watch.is_set() && !is_due(watch.due())) return nullptr;
  const char* periodic = "G1 Periodic Collection";
  if (heap_.policy().has_candidates()) return periodic;
  if (!watch.is_set() || !is_due(schedule_.earliest_start())) return nullptr;
  watch.OnIdleCollectionStart();
  shrinking_ = true;
  return heap_.RequestCycle(periodic);
}

int64_t PeriodicGc::Run() {
  const int64_t now = NowNanos();
  const char* cause = nullptr;
  {
    SuspendibleSet::Membership member(heap_.suspendible());
    if (!member) return kNever;
    if (!heap_.cycle().idle()) return now;
    int64_t next = kNever;
    cause = DuePause(now, next);
    const bool settles = shrinking_ && cause == nullptr;
    const size_t keep =
        settles ? heap_.config().initial_bytes : heap_.policy().WantedCommittedBytes();
    while (heap_.regions().UncommitOne(keep)) {
      if (heap_.suspendible().yield_requested()) return now;
    }
    if (settles) {
      heap_.regions().UncommitRemainder(keep);
      heap_.idle_watch().OnIdleCollectionEnd();
      shrinking_ = false;
    }
    scheduled_ = cause != nullptr || next != kNever;
    if (cause == nullptr) return next;
  }
  heap_.CollectInBackground(cause);
  return NowNanos() + kBetweenPauses;
}

}  // namespace gangway::gc
