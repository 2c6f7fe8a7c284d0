// The word on which a Java thread waits. It remembers a wake that comes before the wait, and tells
// the waker how the thread is waiting:
//
//   kIdle --Sleep---------> kAsleep      on a futex
//         --Poll----------> kPolling+fd  in poll(), which a write to the eventfd `fd` ends
//         --MarkSuspended-> kSuspended   as a suspended stack with no OS thread
//   any   --Wake----------> kWoken
//
// Each wait ends by going back to kIdle. Only Wake is for other threads.
#ifndef GANGWAY_RUNTIME_THREAD_WAKE_SIGNAL_H_
#define GANGWAY_RUNTIME_THREAD_WAKE_SIGNAL_H_

#include <atomic>
#include <cstdint>
#include <span>

#include "base/os/clock.h"

struct pollfd;  // NOLINT(readability-identifier-naming)

namespace gangway {

class WakeSignal {
 public:
  // True if the thread was suspended. The caller must then see that it is resumed.
  [[nodiscard]] bool Wake();

  // False if the deadline passed with no Wake.
  bool Sleep(Deadline deadline);
  // As Sleep, but also ends when a descriptor is ready, and fills in `events`. Gives 0 or an errno.
  int Poll(std::span<pollfd> events, Deadline deadline);

  // For whoever has just suspended the thread's stack. False if a Wake came first.
  bool MarkSuspended() {
    uint32_t state = kIdle;
    return state_.compare_exchange_strong(state, kSuspended);
  }
  // For a waker who could not resume the thread, so that the next one tries again.
  void UndoWake() { state_.store(kSuspended); }
  // For a thread that has been resumed, or did not need to suspend.
  void Reset() { state_.exchange(kIdle); }

  bool is_woken() const { return state_.load() == kWoken; }
  // It has found nothing to do, and nobody has woken it since.
  bool is_waiting() const {
    const uint32_t state = state_.load();
    return state == kAsleep || state == kSuspended;
  }
  bool is_suspended() const { return state_.load() == kSuspended; }

 private:
  enum State : uint32_t { kIdle, kWoken, kAsleep, kSuspended, kPolling };

  bool SpinForWake() const;

  std::atomic<uint32_t> state_{kIdle};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_WAKE_SIGNAL_H_
