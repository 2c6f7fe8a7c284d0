// The "grace" is the short time for which a thread runs on after it was asked to stop or to yield,
// in order to reach a good place for that.
#ifndef GANGWAY_RUNTIME_THREAD_STOP_GRACE_H_
#define GANGWAY_RUNTIME_THREAD_STOP_GRACE_H_

#include <chrono>

#include "runtime/thread/java_thread.h"

namespace gangway {

// Measures a grace. The time is the clock's, so a guest cannot stretch it. Only the longest gap
// between two polls is left out, so that one pause, or one wait for a core, does not use the grace
// up.
//
// It also tells long library work from short. Time is cut into windows, and a frame has "lasted" if
// it was on the stack through all of the previous window and ever since. At a loop of such a frame,
// every short operation that the loop calls is complete.
class Grace {
 public:
  using Duration = std::chrono::nanoseconds;

  explicit Grace(Duration window) : window_(window) {}

  // For each poll, with the thread's newest frame. The first call starts the time.
  void Tick(const Slot* frame);
  // Makes the time since the last tick count in full.
  void CountGap() { busy_until_ = kNoDeadline; }
  // For a thread that is about to wait: gives the time by which it must poll again. Until then,
  // its wait is no gap.
  Deadline BoundWait(Deadline deadline);
  // Makes every frame count as new.
  void ForgetFrames();

  Duration elapsed() const { return elapsed_; }
  // The newest frame that has lasted, or null before a window has passed.
  const Slot* lasting_frame() const { return lasting_; }
  bool HasLasted(const Slot* frame) const { return lasting_ != nullptr && frame <= lasting_; }

 private:
  const Duration window_;
  Deadline last_tick_ = kNoDeadline;
  Deadline busy_until_;
  Duration longest_gap_{0};
  Duration elapsed_{0};
  Duration window_end_ = window_;
  const Slot* oldest_in_window_ = nullptr;
  const Slot* lasting_ = nullptr;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_GRACE_H_
