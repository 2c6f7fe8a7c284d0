#include "runtime/capi/entry.h"

#include "runtime/thread/lifecycle.h"
#include "runtime/thread/task.h"

namespace gangway::entry {
namespace {

// Keeps a task from suspending.
class Pin {
 public:
  explicit Pin(JavaThread& thread) : task_(thread.task) {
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
  JavaThread& thread = context.thread;
  JavaThread& innermost = thread_state.innermost->thread;
  if (&innermost == &thread) return job();
  // This VM called the host, which called another VM, which called the host. The
  // two threads' frames now lie on one stack, so neither can be put aside.
  Pin borrower(thread);
  Pin lender(innermost);
  thread.stack().RunOn(innermost.stack(), job);
}

// A nested call's own limit ends that call alone.
void ForgetTimeout(HostContext& context) {
  context.thread.ClearTermination(Termination::kTimeout);
  bool outer_has_rung = context.resume_limit != nullptr && context.resume_limit->has_rung();
  for (const auto* limit = context.time_limit; limit != nullptr; limit = limit->outer) {
    outer_has_rung = outer_has_rung || limit->alarm.has_rung();
  }
  if (outer_has_rung) context.thread.Terminate(Termination::kTimeout);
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
  const HostContext::TimeLimit limit{alarm, context.time_limit};
  context.time_limit = &limit;
  Run(context, job);
  alarm.Cancel();
  context.time_limit = limit.outer;
  if (alarm.has_rung()) ForgetTimeout(context);
  return nullptr;
}

}  // namespace gangway::entry
