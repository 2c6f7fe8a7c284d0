// The host's budgets of processor time, for each call and for a whole VM.
//
// Nothing is counted down as code runs. The timer looks at the VM's CpuAccount at the earliest
// moment at which the rest of a budget could have been spent, and again until it has been.
//
// A call can be stopped where that does no harm. A guest's own thread cannot, since nobody would
// finish its work, so stopping those ends the VM.
#ifndef GANGWAY_RUNTIME_API_VM_BUDGETS_H_
#define GANGWAY_RUNTIME_API_VM_BUDGETS_H_

#include <atomic>
#include <cstdint>

#include "runtime/api/vm/timer.h"

namespace gangway {

class JavaThread;
class Vm;

// That is with every core at work. It is at least a millisecond away, to keep looks cheap.
Deadline EarliestMomentToSpend(uint64_t cpu_nanos);

// What one call may spend, from now on. Its own thread counts, and so do the guest's own threads
// and the collector, which it can set to work. The host's other calls and the compiler do not.
class CallBudget {
 public:
  CallBudget(JavaThread& thread, uint64_t nanos);

  uint64_t Left() const;
  // For a budget that has run out. Ends the VM if the guest's own threads took a fair part of it.
  void StopOwnThreadsIfToBlame() const;

 private:
  int64_t ReadMeters() const;

  JavaThread& thread_;
  const uint64_t nanos_;
  const int64_t own_threads_at_start_;
  const int64_t all_at_start_;
};

// What a VM may spend in its life. Any thread may use it.
class VmBudget final : public Appointment {
 public:
  explicit VmBudget(Vm& vm) : vm_(vm) {}
  ~VmBudget() { Cancel(); }

  // Zero means no limit.
  gw_error* Set(uint64_t nanos);
  // An idle VM is looked at only now and then, so each call and each resume of a task tells of
  // itself here.
  gw_error* NoteCall() { return may_rest_.load() ? Watch() : nullptr; }

  // Terminates every thread. `reason` is a literal.
  void EndVm(const char* reason);
  // Null unless a budget has ended the VM.
  const char* reason_for_end() const { return reason_for_end_.load(); }

 private:
  gw_error* Watch();
  Deadline OnDue(Deadline now) override;

  Vm& vm_;
  std::atomic<uint64_t> nanos_{0};
  std::atomic<const char*> reason_for_end_{nullptr};
  // The last look found the VM idle. Looks become rare only if the next does too, which cannot be
  // so if a call began just too early to see this set.
  std::atomic<bool> may_rest_{false};
  int64_t spent_at_last_look_ = 0;  // Only for the timer's thread.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_BUDGETS_H_
