#include "runtime/api/calls/entry.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/os/float_modes.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/thread/task/task.h"

namespace gangway::entry {
namespace {

// If the thread is a task, keeps it from being suspended.
class Pin {
 public:
  explicit Pin(JavaThread& thread) : task_(thread.host.task) {
    if (task_ != nullptr) ++task_->pins;
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (task_ == nullptr) return;
    GW_ASSERT(task_->pins > 0);
    --task_->pins;
  }

 private:
  Task* task_;
};

void Run(HostContext& context, absl::FunctionRef<void()> job) {
  if (!context.entered) return RunOutermost(context, job);
  const JavaFloatModeScope float_modes;
  JavaThread& thread = context.thread;
  // The nested call counts its permits from zero.
  const absl::Cleanup restore_permits = [&thread, outer = thread.holds.permits] {
    thread.holds.permits = outer;
  };
  JavaThread& innermost = caller_state.innermost->thread;
  if (&innermost == &thread) return job();
  // This VM called the host, which called another VM, which called the host again. The frames of
  // both Java threads now lie on one stack, so neither thread can be suspended.
  Pin borrower(thread);
  Pin lender(innermost);
  thread.stack().RunOn(innermost.stack(), job);
}

bool IsOuterTimeUp(const HostContext& context) {
  for (const auto* call = context.thread.host.boundary; call != nullptr; call = call->outer()) {
    if (call->is_time_up()) return true;
  }
  return context.resume_alarm != nullptr && context.resume_alarm->has_rung();
}

// A call's own time limit ends that call alone, so its timeout is withdrawn afterwards. If an outer
// call's time is up too, the request must stay, or the time that the thread is given to find a safe
// place to stop would start afresh. The second test is for an alarm that rings in between.
void ForgetTimeout(HostContext& context) {
  if (IsOuterTimeUp(context)) return;
  context.thread.ClearTermination(Termination::kTimeout);
  if (IsOuterTimeUp(context)) context.thread.Terminate(Termination::kTimeout);
}

}  // namespace

gw_error* CheckTerminated(HostContext& context, bool inspects) {
  // A timeout or an interrupt that ended the last call, or came too late for it, is not meant for
  // this one.
  if (!context.entered) context.thread.ClearTermination();
  return inspects ? nullptr : ExplainUnusable(context.vm);
}

bool EnsureThreadObject(HostContext& context) {
  JavaThread& thread = context.thread;
  return context.has_thread_object =
             ThreadObject(thread) != nullptr ||
             CreateThreadObject(thread, Cat("Host-", thread.id()), /*daemon=*/false);
}

gw_error* Admit(HostContext& context) {
  // A callback is part of work that is under way, and so waits with that.
  if (context.vm.is_paused && !context.entered)
    return Misuse("The VM is paused: call gw_vm_resume first");
  return context.vm.budget.NoteCall();
}

gw_error* RunWithin(HostContext& context, uint64_t nanoseconds, const EntryOptions& options,
                    absl::FunctionRef<void()> job) {
  uint64_t budget = 0;
  if (context.vm.is_rationed.load(std::memory_order_relaxed) && !options.inspects) {
    GW_TRY(Admit(context));
    // A call from within a call or a task draws on the budget of that.
    if (options.has_budget && context.thread.host.boundary == nullptr)
      budget = context.vm.call_budget;
  }
  Alarm alarm(context.thread, Alarm::Effect::kTimeout);
  GW_TRY(alarm.Set(nanoseconds, budget));
  const std::atomic<bool>* outer = std::exchange(context.time_is_up, &alarm.has_rung());
  Run(context, job);
  alarm.Cancel();
  context.time_is_up = outer;
  if (alarm.has_rung()) ForgetTimeout(context);
  return nullptr;
}

}  // namespace gangway::entry
