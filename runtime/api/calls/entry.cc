#include "runtime/api/calls/entry.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/os/float_modes.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/thread/task/task.h"

namespace gangway::entry {
namespace {

// Keeps a task from suspending.
class Pin {
 public:
  explicit Pin(JavaThread& thread) : task_(thread.host.task) {
    if (task_ != nullptr) ++task_->pins;
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (task_ != nullptr) --task_->pins;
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
  JavaThread& innermost = thread_state.innermost->thread;
  if (&innermost == &thread) return job();
  // This VM called the host, which called another VM, which called the host. The
  // two threads' frames now lie on one stack, so neither can be put aside.
  Pin borrower(thread);
  Pin lender(innermost);
  thread.stack().RunOn(innermost.stack(), job);
}

bool IsOuterTimeUp(const HostContext& context) {
  for (const auto* call = context.thread.host.boundary; call != nullptr; call = call->outer()) {
    if (call->is_time_up()) return true;
  }
  return context.resume_limit != nullptr && context.resume_limit->has_rung();
}

// A nested call's own limit ends that call alone. An outer call's grace must not start afresh.
void ForgetTimeout(HostContext& context) {
  if (IsOuterTimeUp(context)) return;
  context.thread.ClearTermination(Termination::kTimeout);
  if (IsOuterTimeUp(context)) context.thread.Terminate(Termination::kTimeout);
}

}  // namespace

gw_error* CheckTerminated(HostContext& context, bool inspects) {
  // What ended the last call, or came too late for it, is not meant for this one.
  if (!context.entered) context.thread.ClearTermination();
  return inspects ? nullptr : ExplainUnusable(context.vm);
}

bool PrepareThread(HostContext& context) {
  JavaThread& thread = context.thread;
  return context.is_prepared =
             ThreadObject(thread) != nullptr ||
             CreateThreadObject(thread, Cat("Host-", thread.id()), /*daemon=*/false);
}

gw_error* RunWithin(HostContext& context, uint64_t nanoseconds, absl::FunctionRef<void()> job) {
  Alarm alarm(context.thread, Alarm::Effect::kTimeout);
  GW_TRY(alarm.Set(nanoseconds));
  const std::atomic<bool>* outer = std::exchange(context.time_is_up, &alarm.has_rung());
  Run(context, job);
  alarm.Cancel();
  context.time_is_up = outer;
  if (alarm.has_rung()) ForgetTimeout(context);
  return nullptr;
}

}  // namespace gangway::entry
