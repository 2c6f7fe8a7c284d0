#include "gc/workgang/background_thread.h"

#include "base/mutex.h"
#include "base/os/clock.h"
#include "base/os/cores.h"

namespace gangway::gc {

bool BackgroundThread::Wake() {
  ScopedLock lock(mutex_);
  if (stopped_) return false;
  woken_ = true;
  waker_core_ = CurrentCore();
  changed_.NotifyOne();
  if (!running_) running_ = thread_.Start(name_, [this] { Serve(); });
  return running_;
}

void BackgroundThread::Stop() {
  {
    ScopedLock lock(mutex_);
    stopped_ = true;
  }
  changed_.NotifyOne();
  thread_.Join();
}

void BackgroundThread::Serve() {
  ScopedLock lock(mutex_);
  int64_t due = kNever;
  int64_t leave_at = kNever;
  while (!stopped_) {
    const int64_t now = NowNanos();
    if (std::exchange(woken_, false) || now >= due) {
      const int waker_core = waker_core_;
      lock.Unlock();
      {
        const AvoidCoreScope beside_the_waker(waker_core);
        due = step_();
      }
      leave_at = due == kNever ? NowNanos() + kIdleThreadNanos : kNever;
      lock.Lock();
    } else if (now >= leave_at) {
      break;
    } else {
      changed_.WaitUntil(mutex_, DeadlineAt(due == kNever ? leave_at : due));
    }
  }
  running_ = false;
}

}  // namespace gangway::gc
