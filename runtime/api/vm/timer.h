// The one thread that keeps time limits, budgets and the slices of tasks, for all the VMs of a
// process.
#ifndef GANGWAY_RUNTIME_API_VM_TIMER_H_
#define GANGWAY_RUNTIME_API_VM_TIMER_H_

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>

#include "base/mutex.h"
#include "runtime/include/gangway.h"

namespace gangway {

class Appointment;

// Its thread starts with the first appointment, and ends after an idle spell. It is thread-safe.
class Timer {
 public:
  // Ends the thread now, unless an appointment is waiting.
  void StopIfIdle();

 private:
  friend class Appointment;
  using Queue = std::multimap<Deadline, Appointment*>;

  bool Add(Appointment& appointment, Deadline when);
  void Remove(Appointment& appointment);
  bool StartThread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Serve();
  void ServeDue() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_{LockRank::kTimer};
  CondVar changed_;
  Queue queue_ ABSL_GUARDED_BY(mutex_);
  Deadline next_wakeup_ ABSL_GUARDED_BY(mutex_) = kNoDeadline;
  // A thread that finds another id here, or none, ends.
  std::optional<pthread_t> thread_ ABSL_GUARDED_BY(mutex_);
};

// Something that the timer is to do at a certain time. A derived class must cancel it before its
// own fields are destroyed.
class Appointment {
 public:
  Appointment() = default;
  Appointment(const Appointment&) = delete;
  Appointment& operator=(const Appointment&) = delete;

  // Once this has returned, the timer no longer touches it.
  void Cancel() {
    if (Timer* timer = timer_.load(std::memory_order_relaxed)) timer->Remove(*this);
  }

 protected:
  ~Appointment() { GW_ASSERT(timer_ == nullptr); }

  // Replaces any earlier time.
  gw_error* Schedule(Deadline when);
  // Runs on the timer's thread, with its lock held. Gives the next time, or kNoDeadline for none.
  virtual Deadline OnDue(Deadline now) = 0;

 private:
  friend class Timer;

  std::atomic<Timer*> timer_{nullptr};  // Null until it is scheduled, and once it is cancelled.
  // Guarded by the timer's mutex. It is the queue's end while there is no next time.
  Timer::Queue::iterator place_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_TIMER_H_
