#include "runtime/capi/entry.h"

#include "runtime/thread/lifecycle.h"
#include "runtime/thread/task.h"

namespace gangway {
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

}  // namespace

gw_error* Entry::CheckTerminated(bool inspects) {
  // What ended the last call, or came too late for it, is not meant for this one.
  if (!context_.entered) context_.thread.ClearTermination();
  return inspects ? nullptr : ExplainUnusable(context_.vm);
}

gw_error* Entry::BeginTimeLimit(uint64_t nanoseconds) {
  GW_TRY(alarm_.Set(nanoseconds));
  link_.outer = context_.time_limit;
  context_.time_limit = &link_;
  return nullptr;
}

// A nested call's own limit ends that call alone.
void Entry::EndTimeLimit() {
  alarm_.Cancel();
  context_.time_limit = link_.outer;
  if (!alarm_.has_rung()) return;
  context_.thread.ClearTermination(Termination::kTimeout);
  bool outer_has_rung = context_.resume_limit != nullptr && context_.resume_limit->has_rung();
  for (const auto* limit = link_.outer; limit != nullptr; limit = limit->outer) {
    outer_has_rung = outer_has_rung || limit->alarm.has_rung();
  }
  if (outer_has_rung) context_.thread.Terminate(Termination::kTimeout);
}

bool Entry::PrepareThread() {
  JavaThread& thread = context_.thread;
  return context_.is_prepared =
             ThreadObject(thread) != nullptr ||
             CreateThreadObject(thread, Cat("Host-", thread.id()), /*daemon=*/false);
}

void Entry::RunNested(absl::FunctionRef<void()> job) {
  JavaThread& thread = context_.thread;
  JavaThread& innermost = thread_state.innermost->thread;
  if (&innermost == &thread) return job();
  // This VM called the host, which called another VM, which called the host. The
  // two threads' frames now lie on one stack, so neither can be put aside.
  Pin borrower(thread);
  Pin lender(innermost);
  thread.stack().RunOn(innermost.stack(), job);
}

}  // namespace gangway
