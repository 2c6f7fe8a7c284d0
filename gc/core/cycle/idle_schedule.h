// Says when a collector's thread may start a cycle that no allocation has asked for. There are two
// reasons for one: to give an idle heap's memory back (see IdleWatch), and to learn whether the
// live bytes have fallen below the host's level again (see LiveBytesWatch).
//
// Such cycles take at most a twentieth of the time. Checks of the live bytes also come further and
// further apart, from a quarter of a second to half a minute, for as long as the program stays
// quiet.
#ifndef GANGWAY_GC_CORE_CYCLE_IDLE_SCHEDULE_H_
#define GANGWAY_GC_CORE_CYCLE_IDLE_SCHEDULE_H_

#include <algorithm>
#include <cstdint>

#include "base/os/clock.h"

namespace gangway::gc {

// It is not thread-safe. Times are those of NowNanos().
class IdleSchedule {
 public:
  // Whether `time` has come. If not, this lowers `next`, the time to look again, to it.
  static bool IsDue(int64_t time, int64_t now, int64_t& next) {
    if (time > now) next = std::min(next, time);
    return time <= now;
  }

  void OnCycleEnd(int64_t duration_nanos) {
    last_end_ = NowNanos();
    last_duration_ = duration_nanos;
  }
  void OnProgramBusy() { recheck_interval_ = 0; }

  // The earliest start that keeps idle cycles within their share of the time.
  int64_t earliest_start() const { return last_end_ + kRestFactor * last_duration_; }

  // For a heap above the host's level: whether to mark it again now. Otherwise it lowers `next`.
  [[nodiscard]] bool TakeRecheck(int64_t now, int64_t& next) {
    const int64_t wanted = last_end_ + std::max(recheck_interval_, kFirstRecheck);
    if (!IsDue(std::max(wanted, earliest_start()), now, next)) return false;
    recheck_interval_ = std::clamp(2 * recheck_interval_, kFirstRecheck, kLastRecheck);
    return true;
  }

 private:
  static constexpr int64_t kRestFactor = 20;
  static constexpr int64_t kFirstRecheck = 250 * kMillisecond;
  static constexpr int64_t kLastRecheck = 30 * kSecond;

  int64_t last_end_ = 0;
  int64_t last_duration_ = 0;
  int64_t recheck_interval_ = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CYCLE_IDLE_SCHEDULE_H_
