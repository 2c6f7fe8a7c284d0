#ifndef GANGWAY_GC_WORKGANG_CLOCK_H_
#define GANGWAY_GC_WORKGANG_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace gangway::gc {

inline constexpr int64_t kMicrosecond = 1000;
inline constexpr int64_t kMillisecond = 1000 * kMicrosecond;
inline constexpr int64_t kSecond = 1000 * kMillisecond;
inline constexpr int64_t kNever = INT64_MAX;

inline int64_t ReadClock(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

inline int64_t NowNanos() { return ReadClock(CLOCK_MONOTONIC); }
// The time that this thread has had a processor for.
inline int64_t ThreadCpuNanos() { return ReadClock(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_CLOCK_H_
