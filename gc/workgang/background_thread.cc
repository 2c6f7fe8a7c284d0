#include "gc/workgang/background_thread.h"

#include "gc/workgang/clock.h"
#include "gc/workgang/cores.h"

namespace gangway::gc {

bool BackgroundThread::Wake() {
  std::lock_guard lock(mutex_);
  if (stopped_) return false;
  woken_ = true;
  waker_core_ = sched_getcpu();
  changed_.notify_one();
  if (!running_) running_ = thread_.Start(name_, [this] { Serve(); });
  return running_;
}

void BackgroundThread::Stop() {
  {
    std::lock_guard lock(mutex_);
    stopped_ = true;
  }
  changed_.notify_one();
  thread_.Join();
}

void BackgroundThread::Serve() {
  std::unique_lock lock(mutex_);
  int64_t due = kNever;
  int64_t leave_at = kNever;
  while (!stopped_) {
    const int64_t now = NowNanos();
    if (std::exchange(woken_, false) || now >= due) {
      const int waker_core = waker_core_;
      lock.unlock();
      {
        const OffCore beside_the_waker(waker_core);
        due = step_();
      }
      leave_at = due == kNever ? NowNanos() + kIdleThreadNanos : kNever;
      lock.lock();
    } else if (now >= leave_at) {
      break;
    } else {
      WaitUntil(changed_, lock, due == kNever ? leave_at : due);
    }
  }
  running_ = false;
}

}  // namespace gangway::gc
