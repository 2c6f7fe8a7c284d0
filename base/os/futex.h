// Sleeping until another thread changes a word.
#ifndef GANGWAY_BASE_OS_FUTEX_H_
#define GANGWAY_BASE_OS_FUTEX_H_

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

#include "base/os/clock.h"

namespace gangway {

// Sleeps if the word still has this value. It ends at a FutexWake, at the deadline or for no
// reason, which is also how any failure shows, so the caller reads the word again.
inline void FutexWait(std::atomic<uint32_t>& word, uint32_t value, Deadline deadline) {
  const int64_t nanos = std::chrono::nanoseconds(deadline.time_since_epoch()).count();
  const timespec until = {.tv_sec = nanos / kSecond, .tv_nsec = nanos % kSecond};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, value,
          deadline == kNoDeadline ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

inline void FutexWake(std::atomic<uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, 1);
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_FUTEX_H_
