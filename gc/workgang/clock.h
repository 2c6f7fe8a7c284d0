#ifndef GANGWAY_GC_WORKGANG_CLOCK_H_
#define GANGWAY_GC_WORKGANG_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace gangway::gc {

inline constexpr int64_t kMicrosecond = 1000;
inline constexpr int64_t kMillisecond = 1000 * kMicrosecond;
inline constexpr int64_t kSecond = 1000 * kMillisecond;
inline constexpr int64_t kNever = INT64_MAX;

inline int64_t NowNanos() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kSecond + now.tv_nsec;
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_CLOCK_H_
