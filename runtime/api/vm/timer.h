// Keeps the time limits of calls and the slices of tasks, for all the VMs of a process.
//
// A call sets an Alarm on its stack, and one thread rings those that fall due. Ringing only makes a
// request, which the Java thread finds at its next poll, so running code never reads the clock.
#ifndef GANGWAY_RUNTIME_API_VM_TIMER_H_
#define GANGWAY_RUNTIME_API_VM_TIMER_H_

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>

#include "base/mutex.h"
#include "runtime/include/gangway.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

class Alarm;

// Its thread starts with the first alarm, and ends after an idle spell. It is thread-safe.
class Timer {
 public:
  // Ends the thread now, unless an alarm is set.
  void StopIfIdle();

 private:
  friend class Alarm;
  using Queue = std::multimap<Deadline, Alarm*>;

  bool Add(Alarm& alarm, Deadline when);
  void Remove(Alarm& alarm);
  bool StartThread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Serve();
  void RingDue() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_{LockRank::kTimer};
  CondVar changed_;
  Queue queue_ ABSL_GUARDED_BY(mutex_);
  Deadline next_wakeup_ ABSL_GUARDED_BY(mutex_) = kNoDeadline;
  // A thread that finds another id here, or none, ends.
  std::optional<pthread_t> thread_ ABSL_GUARDED_BY(mutex_);
};

// Terminates a thread, or asks a task to yield, after a time.
class Alarm {
 public:
  enum class Effect : uint8_t { kTimeout, kYield };

  Alarm(JavaThread& thread, Effect effect) : thread_(thread), effect_(effect) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { Cancel(); }

  // Makes it ring after that time. Zero means never.
  gw_error* Set(uint64_t nanoseconds) { return nanoseconds == 0 ? nullptr : Arm(nanoseconds); }
  // Once this has returned, the alarm no longer touches the thread.
  void Cancel() {
    if (timer_ != nullptr) timer_->Remove(*this);
  }
  const std::atomic<bool>& has_rung() const { return rung_; }

 private:
  friend class Timer;

  gw_error* Arm(uint64_t nanoseconds);

  JavaThread& thread_;
  const Effect effect_;
  std::atomic<bool> rung_{false};
  // Null unless it is set. Only the thread that owns the alarm reads or writes this.
  Timer* timer_ = nullptr;
  // Guarded by the timer's mutex. It is the queue's end once a timeout has rung.
  Timer::Queue::iterator place_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_TIMER_H_
