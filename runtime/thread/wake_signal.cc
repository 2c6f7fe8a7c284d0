#include "runtime/thread/wake_signal.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <vector>

#include "base/check.h"
#include "base/os/cores.h"
#include "base/os/futex.h"

namespace gangway {

bool WakeSignal::Wake() {
  const uint32_t state = state_.exchange(kWoken);
  if (state == kAsleep) FutexWake(state_);
  if (state >= kPolling) eventfd_write(static_cast<int>(state - kPolling), 1);
  return state == kSuspended;
}

// Threads that hand work back and forth get their answer sooner than they would wake. After each
// spin in vain, twice as many waits go without one.
[[gnu::noinline]] bool WakeSignal::SpinForWake() const {
  constexpr int64_t kSpinNanos = 20 * kMicrosecond;
  constexpr uint32_t kMaxSkipped = 255;
  constinit thread_local uint32_t penalty = 0;
  constinit thread_local uint32_t to_skip = 0;
  if (to_skip != 0) {
    --to_skip;
    return false;
  }
  const bool was_woken =
      SpinUntil(kSpinNanos, [&] { return state_.load(std::memory_order_relaxed) == kWoken; });
  to_skip = penalty = was_woken ? 0 : std::min(2 * penalty + 1, kMaxSkipped);
  return was_woken;
}

bool WakeSignal::Sleep(Deadline deadline) {
  GW_ASSERT(state_.load() <= kWoken);
  uint32_t state = kIdle;
  if (!SpinForWake() && state_.compare_exchange_strong(state, kAsleep))
    FutexWait(state_, kAsleep, deadline);
  return state_.exchange(kIdle) == kWoken;
}

// The descriptor that wakes the thread exists only while it waits, so that an idle VM holds none.
int WakeSignal::Poll(std::span<pollfd> events, Deadline deadline) {
  GW_ASSERT(state_.load() <= kWoken);
  const int wake_up = eventfd(0, EFD_CLOEXEC);
  if (wake_up < 0) return errno;
  std::vector<pollfd> all(events.begin(), events.end());
  all.push_back({wake_up, POLLIN});
  int failure = 0;
  uint32_t state = kIdle;
  if (state_.compare_exchange_strong(state, kPolling + wake_up)) {
    const auto wait =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    const int millis = static_cast<int>(std::clamp<int64_t>(wait.count(), 0, INT_MAX));
    if (poll(all.data(), all.size(), millis) < 0 && errno != EINTR) failure = errno;
    // A waker who has taken the descriptor from the state is about to write to it, so it must stay
    // open until then.
    if (state_.exchange(kIdle) == kWoken) {
      for (eventfd_t count; eventfd_read(wake_up, &count) != 0;) {
      }
    }
  } else {
    state_.store(kIdle);
  }
  close(wake_up);
  std::copy_n(all.begin(), events.size(), events.begin());
  return failure;
}

}  // namespace gangway
