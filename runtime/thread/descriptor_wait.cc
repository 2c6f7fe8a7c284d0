// Waiting for descriptors. The one that wakes the thread exists only while it waits, so that an
// idle VM holds none.
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "runtime/thread/java_thread.h"
#include "runtime/thread/stop.h"
#include "runtime/thread/task.h"

namespace gangway {
namespace {

// Nothing watches descriptors for a task, so it asks to be resumed this soon.
constexpr std::chrono::milliseconds kTaskPollInterval{2};

}  // namespace

int JavaThread::BlockOn(std::span<pollfd> events, Deadline deadline) {
  if (!Poll({PollSite::kWait})) return -EINTR;
  if (stop_ != nullptr) deadline = stop_->BoundWait(deadline);
  if (task != nullptr && task->suspends_to_wait()) {
    if (int ready = poll(events.data(), events.size(), 0); ready > 0) return ready;
    return Block(std::min(deadline, DeadlineAfter(kTaskPollInterval))) ? 0 : -EINTR;
  }
  int wake_up = eventfd(0, EFD_CLOEXEC);
  if (wake_up < 0) return -errno;
  std::vector<pollfd> all(events.begin(), events.end());
  all.push_back({wake_up, POLLIN});
  int failure = 0;
  {
    BlockingRegion region(*this);
    uint32_t state = kIdle;
    if (wake_state_.compare_exchange_strong(state, kPolling + wake_up)) {
      auto wait =
          std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
      int millis = static_cast<int>(std::clamp<int64_t>(wait.count(), 0, INT_MAX));
      if (poll(all.data(), all.size(), millis) < 0 && errno != EINTR) failure = errno;
      // Whoever took the descriptor from the state is about to write to it, so it must last.
      if (wake_state_.exchange(kIdle) == kWoken) {
        for (eventfd_t count; eventfd_read(wake_up, &count) != 0;) {
        }
      }
    } else {
      wake_state_.store(kIdle);
    }
    close(wake_up);
  }
  if (!Poll({PollSite::kWait})) return -EINTR;
  std::copy_n(all.begin(), events.size(), events.begin());
  if (failure != 0) return -failure;
  return static_cast<int>(
      std::ranges::count_if(events, [](pollfd event) { return event.revents != 0; }));
}

}  // namespace gangway
