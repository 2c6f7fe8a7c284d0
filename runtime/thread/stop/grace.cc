#include "runtime/thread/stop/grace.h"

#include <algorithm>

namespace gangway {

void Grace::Tick(const Slot* frame) {
  const Deadline now = std::chrono::steady_clock::now();
  if (last_tick_ != kNoDeadline) {
    const Duration gap = now - std::clamp(busy_until_, last_tick_, now);
    elapsed_ += now - last_tick_ - std::max(gap - longest_gap_, Duration(0));
    longest_gap_ = std::max(longest_gap_, gap);
  }
  last_tick_ = busy_until_ = now;

  // The Java stack grows upwards, so the oldest frame has the lowest address.
  if (oldest_in_window_ == nullptr || frame < oldest_in_window_) oldest_in_window_ = frame;
  if (lasting_ != nullptr && frame < lasting_) lasting_ = frame;
  if (elapsed_ >= window_end_) {
    lasting_ = oldest_in_window_;
    oldest_in_window_ = frame;
    window_end_ = elapsed_ + window_;
  }
}

Deadline Grace::BoundWait(Deadline deadline) {
  // Waking at each multiple of the window keeps a thread's own oversleeping from adding up.
  const Duration until = std::min(window_end_, (elapsed_ / window_ + 1) * window_);
  return busy_until_ = std::min(deadline, last_tick_ + (until - elapsed_));
}

void Grace::ForgetFrames() {
  oldest_in_window_ = lasting_ = nullptr;
  window_end_ = elapsed_ + window_;
}

}  // namespace gangway
