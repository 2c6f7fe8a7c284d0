#include "gc/core/concurrent/cycle_policy.h"

#include <algorithm>
#include <string_view>

namespace gangway::gc {
namespace {

// A small heap is collected each time that it has grown by this much.
constexpr size_t kMinGrowthBytes = 24 * kMiB;
constexpr const char* kIdleCause = "Proactive";

size_t Less(size_t value, size_t part) { return value - std::min(value, part); }

}  // namespace

size_t CyclePolicy::TargetBytes() const {
  const size_t growth = std::max(live_ + live_ / 2, kMinGrowthBytes);
  return std::max({live_ + growth, used_after_ + growth / 2, heap_.config().initial_bytes / 2});
}

bool CyclePolicy::IsAllButFull() const {
  constexpr size_t kFraction = 50;
  // Metadata may have pressed the heap so small that a free region looks like plenty.
  const MemoryAccount& account = heap_.account();
  return FreeBytes() <= UsedBytes() / kFraction ||
         std::max(FreeBytes(), account.headroom()) <= account.committed() / kFraction;
}

bool CyclePolicy::ShouldClearSoft() const {
  constexpr size_t kFraction = 8;
  const size_t capacity = UsedBytes() + FreeBytes();
  return live_ > capacity - capacity / kFraction;
}

size_t CyclePolicy::ReservedCount() const {
  constexpr size_t kFraction = 20;
  const size_t capacity = UsedBytes() + FreeBytes();
  const size_t usual = std::min(capacity / kFraction, Less(capacity, used_after_) / 2);
  return std::max(usual, std::min(copy_reserve_.load(), capacity)) >> regions_.region_shift();
}

const char* CyclePolicy::DueCause() const {
  constexpr size_t kMinRunwayFraction = 4;
  constexpr size_t kUselessFraction = 50;
  LiveBytesWatch& watch = heap_.live_bytes_watch();
  const size_t allocated = allocated_;
  if (allocated == 0) return nullptr;
  if ((!watch.above_level() || allocated > allocated_in_cycle_) && watch.ShouldMark(allocated)) {
    return kLiveBytesCause;
  }
  const size_t used = UsedBytes();
  const size_t capacity = used + FreeBytes();
  // Cycles that leave so little would run without end. A failed allocation decides instead.
  const size_t room = Less(capacity, used_after_);
  if (room <= capacity / kUselessFraction || allocated < room / 16) return nullptr;
  const size_t runway = std::max<size_t>(runway_, room / kMinRunwayFraction);
  const size_t reserve = ReservedCount() * regions_.region_bytes();
  return used >= std::min(TargetBytes(), Less(capacity, runway + reserve)) ? "Allocation Rate"
                                                                           : nullptr;
}

// The free memory must last for the time that the cycle is expected to take yet.
// An overdue cycle is given half its age again, so mutators slow down smoothly.
int64_t CyclePolicy::PacingDelay(size_t bytes) {
  constexpr int64_t kMinDelay = 100 * kMicrosecond;
  constexpr int64_t kMaxDelay = kMillisecond;
  const int64_t now = NowNanos();
  const int64_t age = now - start_;
  const int64_t remaining = std::max(expected_nanos_ - age, age / 2);
  // Far from the limit too, a starved collector must not let the heap balloon.
  const size_t budget = std::max(3 * live_, 3 * kMinGrowthBytes / 4);
  const size_t free = std::min(Less(FreeBytes(), ReservedCount() * regions_.region_bytes()),
                               Less(budget, allocated_));
  const auto cost =
      static_cast<int64_t>(static_cast<double>(remaining) * static_cast<double>(bytes) /
                           static_cast<double>(free + bytes));
  // Threads race on this value, but a lost update only spares one of them a short wait.
  const int64_t paid_until =
      std::clamp(paid_until_.load(), now - kMaxDelay, now + kMaxDelay) + cost;
  paid_until_ = paid_until;
  const int64_t delay = std::min(paid_until - now, kMaxDelay);
  if (delay < kMinDelay) return 0;
  paced_nanos_ += delay;
  return delay;
}

void CyclePolicy::OnCycleStart() {
  start_ = NowNanos();
  paid_until_ = 0;
  paced_nanos_ = 0;
  if (allocated_.exchange(0) >= kMinGrowthBytes / 4) {
    collected_when_idle_ = false;
    idle_schedule_.OnProgramBusy();
  }
}

void CyclePolicy::OnCycleEnd(const Event& cycle, bool keep_peak) {
  const size_t allocated = allocated_;
  const int64_t paced = paced_nanos_;
  live_ = cycle.live_bytes;
  used_after_ = UsedBytes();
  allocated_in_cycle_ = allocated;
  copy_reserve_ = 0;
  // Each estimate rises at once and falls slowly.
  runway_ = std::max(2 * allocated, runway_ - runway_ / 4);
  expected_nanos_ = std::max(cycle.duration_nanos, expected_nanos_ - expected_nanos_ / 4);
  peak_ = keep_peak
              ? std::max(cycle.before.used + allocated + cycle.copied_bytes, peak_ - peak_ / 16)
              : 0;
  if (IsIdleCycle(cycle)) {
    collected_when_idle_ = true;
    heap_.idle_watch().OnIdleCollectionEnd();
  } else if (std::string_view(cycle.cause) != kLiveBytesCause) {
    heap_.idle_watch().OnBusy();
  }
  idle_schedule_.OnCycleEnd(cycle.duration_nanos);
  heap_.live_bytes_watch().OnMarked(cycle.live_bytes, cycle.duration_nanos);
  heap_.log().Detail("gc,ergo", "GC(%lu) Live %zuK, copied %zuK, allocated %zuK, paced %.3fms",
                     cycle.id, cycle.live_bytes / kKiB, cycle.copied_bytes / kKiB, allocated / kKiB,
                     Millis(paced));
}

const char* CyclePolicy::IdleCause(int64_t now, int64_t& next) {
  if (heap_.live_bytes_watch().above_level() && idle_schedule_.TakeRecheck(now, next))
    return kLiveBytesCause;
  IdleWatch& watch = heap_.idle_watch();
  if (!watch.is_set() ||
      !IdleSchedule::IsDue(std::max(watch.due(), idle_schedule_.earliest_start()), now, next)) {
    return nullptr;
  }
  watch.OnIdleCollectionStart();
  return kIdleCause;
}

bool CyclePolicy::IsIdleCycle(const Event& cycle) {
  return std::string_view(cycle.cause) == kIdleCause;
}

size_t CyclePolicy::WantedCommittedBytes() const {
  if (collected_when_idle_) return heap_.config().initial_bytes;
  const size_t wanted = std::max(TargetBytes(), peak_);
  return std::max(wanted + wanted / 4, heap_.config().initial_bytes);
}

}  // namespace gangway::gc
