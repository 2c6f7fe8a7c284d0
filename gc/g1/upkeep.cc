#include "gc/g1/upkeep.h"

#include <algorithm>

#include "gc/g1/g1_collected_heap.h"
#include "gc/workgang/clock.h"

namespace gangway::gc {
namespace {

// With no pause for this long, the program counts as idle.
constexpr int64_t kQuietNanos = 2 * kSecond;
constexpr int64_t kBetweenPauses = 10 * kMillisecond;
constexpr int64_t kFirstRecheck = 250 * kMillisecond;
constexpr int64_t kLastRecheck = 30 * kSecond;
// Idle markings take at most one part in this many of the time.
constexpr int64_t kRestFactor = 20;
// A smaller heap is not worth a thread.
constexpr size_t kWorthShrinkingBytes = 16 * kMiB;

}  // namespace

void Upkeep::OnMutatorPause() {
  last_mutator_pause_ = NowNanos();
  recheck_interval_ = kFirstRecheck;
  active_since_periodic_ = true;
  if (!scheduled_ && (heap_.regions().committed_bytes() > kWorthShrinkingBytes ||
                      heap_.live_bytes_watch().above_level())) {
    scheduled_ = true;
    heap_.cycle().Wake();
  }
}

const char* Upkeep::DuePause(int64_t now, int64_t& next) {
  // Without room to copy into, mixed pauses would never end.
  if (heap_.policy().has_candidates() && heap_.regions().AvailableCount() == 0) return nullptr;
  if (const char* cause = heap_.cycle_request()) return cause;
  auto is_due = [&](int64_t time) {
    if (time > now) next = std::min(next, time);
    return time <= now;
  };
  const ConcurrentCycle& cycle = heap_.cycle();
  const int64_t rested = cycle.last_end() + kRestFactor * cycle.last_duration();
  if (heap_.live_bytes_watch().above_level() &&
      is_due(std::max(rested, cycle.last_end() + recheck_interval_))) {
    recheck_interval_ = std::clamp(2 * recheck_interval_, kFirstRecheck, kLastRecheck);
    return heap_.RequestCycle(G1CollectedHeap::kLiveBytesCause);
  }
  if (!is_due(last_mutator_pause_ + kQuietNanos)) return nullptr;
  const char* periodic = "G1 Periodic Collection";
  if (heap_.policy().has_candidates()) return periodic;
  if (!active_since_periodic_ || heap_.OldBytes() < kWorthShrinkingBytes || !is_due(rested)) {
    return nullptr;
  }
  active_since_periodic_ = false;
  return heap_.RequestCycle(periodic);
}

int64_t Upkeep::Run() {
  const int64_t now = NowNanos();
  const char* cause = nullptr;
  {
    SuspendibleSet::Membership member(heap_.suspendible());
    if (!member) return kNever;
    if (!heap_.cycle().idle()) return now;
    int64_t next = kNever;
    cause = DuePause(now, next);
    const size_t keep = now >= last_mutator_pause_ + kQuietNanos
                            ? heap_.config().initial_bytes
                            : heap_.policy().WantedCommittedBytes();
    while (heap_.regions().UncommitOne(keep)) {
      if (heap_.suspendible().yield_requested()) {
        next = now;
        break;
      }
    }
    scheduled_ = cause != nullptr || next != kNever;
    if (cause == nullptr) return next;
  }
  heap_.CollectInBackground(cause);
  return NowNanos() + kBetweenPauses;
}

}  // namespace gangway::gc
