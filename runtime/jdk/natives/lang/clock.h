// Converts between Java's measures of time and the VM's.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_CLOCK_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_CLOCK_H_

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

// A time too long to count in nanoseconds is cut to the longest that can be.
inline Deadline DeadlineAfterMillis(int64_t millis) {
  constexpr int64_t kLongest = INT64_MAX / 1'000'000;
  return DeadlineAfter(std::chrono::milliseconds(std::min(millis, kLongest)));
}

template <typename Clock, typename Unit>
int64_t TimeSinceEpoch() {
  return std::chrono::duration_cast<Unit>(Clock::now().time_since_epoch()).count();
}

inline int64_t CurrentTimeMillis() {
  return TimeSinceEpoch<std::chrono::system_clock, std::chrono::milliseconds>();
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_CLOCK_H_
