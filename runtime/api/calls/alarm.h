// Ends a call, or the slice of a task, after a time.
//
// A call sets an Alarm on its stack. Ringing only makes a request, which the Java thread finds at
// its next poll, so running code never reads the clock.
#ifndef GANGWAY_RUNTIME_API_CALLS_ALARM_H_
#define GANGWAY_RUNTIME_API_CALLS_ALARM_H_

#include <atomic>
#include <cstdint>
#include <optional>

#include "runtime/api/vm/budgets.h"
#include "runtime/api/vm/timer.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

class Alarm final : public Appointment {
 public:
  enum class Effect : uint8_t { kTimeout, kYield };

  Alarm(JavaThread& thread, Effect effect) : thread_(thread), effect_(effect) {}
  ~Alarm() { Cancel(); }

  // Makes it ring after that time, or once the thread's call has spent `budget` of processor time.
  // Zero means never.
  gw_error* Set(uint64_t nanoseconds, uint64_t budget = 0) {
    return (nanoseconds | budget) == 0 ? nullptr : Arm(nanoseconds, budget);
  }
  const std::atomic<bool>& has_rung() const { return rung_; }

 private:
  gw_error* Arm(uint64_t nanoseconds, uint64_t budget);
  Deadline OnDue(Deadline now) override;

  JavaThread& thread_;
  const Effect effect_;
  std::atomic<bool> rung_{false};
  Deadline deadline_ = kNoDeadline;
  std::optional<CallBudget> budget_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_ALARM_H_
