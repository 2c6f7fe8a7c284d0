// Clocks. A moment is either a count of nanoseconds or a Deadline, and both are on the same
// monotonic clock.
#ifndef GANGWAY_BASE_OS_CLOCK_H_
#define GANGWAY_BASE_OS_CLOCK_H_

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <optional>

namespace gangway {

inline constexpr int64_t kMicrosecond = 1000;
inline constexpr int64_t kMillisecond = 1000 * kMicrosecond;
inline constexpr int64_t kSecond = 1000 * kMillisecond;
inline constexpr int64_t kNever = INT64_MAX;

// Empty if the system refuses, as it does for the clock of a thread that has ended.
inline std::optional<int64_t> ReadClock(clockid_t clock) {
  timespec now;
  if (clock_gettime(clock, &now) != 0) return std::nullopt;
  return now.tv_sec * kSecond + now.tv_nsec;
}

inline int64_t NowNanos() { return ReadClock(CLOCK_MONOTONIC).value_or(0); }
// How long the calling thread has had a processor.
inline int64_t ThreadCpuNanos() { return ReadClock(CLOCK_THREAD_CPUTIME_ID).value_or(0); }

using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline kNoDeadline = Deadline::max();

// The moment at which NowNanos() will give `nanos`. kNever gives kNoDeadline.
inline Deadline DeadlineAt(int64_t nanos) { return Deadline(std::chrono::nanoseconds(nanos)); }

// However long the wait, this is not kNoDeadline: a timed wait must still show as one.
inline Deadline DeadlineAfter(std::chrono::nanoseconds wait) {
  const Deadline now = std::chrono::steady_clock::now();
  return now + std::min(wait, kNoDeadline - now - std::chrono::nanoseconds(1));
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_CLOCK_H_
