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

}  // namespace

gw_error* Appointment::Schedule(Deadline when) {
  if (Process::Get().timer.Add(*this, when)) return nullptr;
  return Error(GW_ERROR_SYSTEM, "The system refused the thread that keeps time limits");
}

bool Timer::Add(Appointment& appointment, Deadline when) {
  ScopedLock lock(mutex_);
  if (!thread_ && !StartThread()) return false;
  if (appointment.timer_ != nullptr && appointment.place_ != queue_.end())
    queue_.erase(appointment.place_);
  appointment.timer_.store(this, std::memory_order_relaxed);
  appointment.place_ = queue_.emplace_hint(queue_.end(), when, &appointment);
  // The thread is disturbed only if it would wake too late. Most appointments are cancelled before
  // it next wakes, and so cost no system call.
  if (when < next_wakeup_) {
    next_wakeup_ = when;
    changed_.NotifyAll();
  }
  return true;
}

void Timer::Remove(Appointment& appointment) {
  ScopedLock lock(mutex_);
  if (appointment.place_ != queue_.end()) queue_.erase(appointment.place_);
  appointment.timer_.store(nullptr, std::memory_order_relaxed);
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

void Timer::ServeDue() {
  Deadline now = std::chrono::steady_clock::now();
  while (!queue_.empty() && queue_.begin()->first <= now) {
    Appointment& due = *queue_.begin()->second;
    queue_.erase(std::exchange(due.place_, queue_.end()));
    if (const Deadline next = due.OnDue(now); next != kNoDeadline) {
      GW_ASSERT(next > now);
      due.place_ = queue_.emplace(next, &due);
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
      ServeDue();
      was_idle = queue_.empty();
      next_wakeup_ =
          std::min(DeadlineAfter(kIdleTime), was_idle ? kNoDeadline : queue_.begin()->first);
    }
  }
}

}  // namespace gangway
