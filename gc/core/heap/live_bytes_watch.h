// A host can ask to be told when the live bytes cross a level, in either direction. Only a marking
// can tell live bytes from garbage, so this class says when to start one for that purpose. Garbage
// alone starts few markings, and they take a bounded share of the time.
#ifndef GANGWAY_GC_CORE_HEAP_LIVE_BYTES_WATCH_H_
#define GANGWAY_GC_CORE_HEAP_LIVE_BYTES_WATCH_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/os/clock.h"

namespace gangway::gc {

// The cause that events and the log give for a marking that this watch has asked for.
inline constexpr const char* kLiveBytesCause = "Live Bytes Level";

// Any thread may use it.
class LiveBytesWatch {
 public:
  void set_level(size_t bytes) { level_ = bytes; }

  void OnMarked(size_t live_bytes, int64_t duration) {
    constexpr int64_t kRestFactor = 8;
    live_ = live_bytes;
    const int64_t rest = std::max(kRestFactor * duration, 20 * kMillisecond);
    next_check_ = NowNanos() + rest;
  }

  // `grown` bytes have outlived a collection since the last marking began.
  bool ShouldMark(size_t grown) const {
    constexpr size_t kLevelSteps = 32;
    const size_t level = level_;
    if (level == 0) return false;
    if (above_level()) return NowNanos() >= next_check_;
    return live_ + grown >= level && grown >= level / kLevelSteps;
  }

  // Whether the last marking found the level reached. While this holds, even an idle heap must be
  // marked now and then, to learn of a fall.
  bool above_level() const {
    const size_t level = level_;
    return level != 0 && live_ >= level;
  }

 private:
  std::atomic<size_t> level_{0};
  std::atomic<size_t> live_{0};
  std::atomic<int64_t> next_check_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_LIVE_BYTES_WATCH_H_
