#include "runtime/api/vm/timer.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/mutex.h"
#include "base/os/threads.h"
#include "runtime/api/error.h"
#include "runtime/api/vm/process.h"

namespace gangway {
namespace {

constexpr size_t kStackBytes = size_t{512} << 10;
constexpr std::chrono::seconds kIdleTime{2};
// A task may be where it cannot yield, so it is asked until it does.
constexpr std::chrono::microseconds kYieldRepeat{200};

}  // namespace

gw_error* Alarm::Arm(uint64_t nanoseconds) {
  std::chrono::nanoseconds wait(std::min<uint64_t>(nanoseconds, INT64_MAX));
  if (Process::Get().timer.Add(*this, DeadlineAfter(wait))) return nullptr;
  return Error(GW_ERROR_SYSTEM, "The system refused the thread that keeps time limits");
}

bool Timer::Add(Alarm& alarm, Deadline when) {
  ScopedLock lock(mutex_);
  GW_ASSERT(alarm.timer_ == nullptr);
  if (!thread_ && !StartThread()) return false;
  alarm.timer_ = this;
  alarm.place_ = queue_.emplace_hint(queue_.end(), when, &alarm);
  // The thread is disturbed only if it would wake too late. Most alarms are cancelled before it
  // next wakes, and so cost no system call.
  if (when < next_wakeup_) {
    next_wakeup_ = when;
    changed_.NotifyAll();
  }
  return true;
}

void Timer::Remove(Alarm& alarm) {
  ScopedLock lock(mutex_);
  if (alarm.place_ != queue_.end()) queue_.erase(alarm.place_);
  alarm.timer_ = nullptr;
}

bool Timer::StartThread() {
  auto serve = [](void* timer) -> void* {
    static_cast<Timer*>(timer)->Serve();
    return nullptr;
  };
  thread_ = StartPthread(kStackBytes, serve, this);
  next_wakeup_ = DeadlineAfter(kIdleTime);
  return thread_.has_value();
}

void Timer::StopIfIdle() {
  ScopedLock lock(mutex_);
  if (!thread_ || !queue_.empty()) return;
  pthread_t thread = *thread_;
  thread_.reset();
  changed_.NotifyAll();
  lock.Unlock();
  pthread_join(thread, nullptr);
}

void Timer::RingDue() {
  Deadline now = std::chrono::steady_clock::now();
  while (!queue_.empty() && queue_.begin()->first <= now) {
    Alarm& alarm = *queue_.begin()->second;
    queue_.erase(std::exchange(alarm.place_, queue_.end()));
    alarm.rung_.store(true);
    if (alarm.effect_ == Alarm::Effect::kTimeout) {
      alarm.thread_.Terminate(Termination::kTimeout);
    } else {
      alarm.thread_.Request(JavaThread::kYieldRequest);
      alarm.place_ = queue_.emplace(now + kYieldRepeat, &alarm);
    }
  }
}

void Timer::Serve() {
  ScopedLock lock(mutex_);
  bool was_idle = false;
  while (thread_ == pthread_self()) {
    if (Deadline wakeup = next_wakeup_; std::chrono::steady_clock::now() < wakeup) {
      if (changed_.WaitUntil(mutex_, wakeup)) was_idle = false;
    } else if (queue_.empty() && was_idle) {
      pthread_detach(pthread_self());
      thread_.reset();
    } else {
      RingDue();
      was_idle = queue_.empty();
      next_wakeup_ =
          std::min(DeadlineAfter(kIdleTime), was_idle ? kNoDeadline : queue_.begin()->first);
    }
  }
}

}  // namespace gangway
