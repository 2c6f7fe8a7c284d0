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

// Rings the alarms of all VMs. Its thread starts with the first, and leaves when idle.
class Timer {
 public:
  // Ends the thread now, unless an alarm is set.
  void StopIfIdle();

 private:
  friend class Alarm;
  using Queue = std::multimap<Deadline, Alarm*>;

  bool Add(Alarm& alarm, Deadline when);
  void Remove(Alarm& alarm);
  bool StartThread();
  void Serve();
  void RingDue();

  Mutex mutex_{LockRank::kTimer};
  CondVar changed_;
  Queue queue_;
  Deadline next_look_ = kNoDeadline;
  std::optional<pthread_t> thread_;
};

// Terminates a thread, or asks a task to yield, after a time.
class Alarm {
 public:
  enum class Effect : uint8_t { kTimeout, kYield };

  Alarm(JavaThread& thread, Effect effect) : thread_(thread), effect_(effect) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() { Cancel(); }

  // Zero sets nothing.
  gw_error* Set(uint64_t nanoseconds) { return nanoseconds == 0 ? nullptr : Arm(nanoseconds); }
  // Afterwards it no longer touches the thread.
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
  Timer* timer_ = nullptr;
  Timer::Queue::iterator place_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_TIMER_H_
