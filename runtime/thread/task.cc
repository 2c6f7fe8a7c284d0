#include "runtime/thread/task.h"

#include <chrono>
#include <utility>

#include "runtime/object/exceptions.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {

Task::Task(JavaThread& thread, std::function<void()> job)
    : thread_(thread), job_([&thread, job = std::move(job)] {
        thread.EndBlocking();
        job();
        thread.BeginBlocking();
      }) {
  thread.vm().threads().WhileStable([&] { thread.task = this; });
}

bool Task::Claim() {
  std::lock_guard lock(mutex_);
  return !std::exchange(claimed_, true);
}

bool Task::Run() {
  // A slice may have ended just after the last run did.
  if (thread_.IsRequested(JavaThread::kYieldRequest)) thread_.Withdraw(JavaThread::kYieldRequest);
  blocked_ = false;
  return std::exchange(started_, true) ? thread_.stack().Resume() : thread_.stack().Run(job_);
}

Task::Wait Task::Release() {
  std::lock_guard lock(mutex_);
  claimed_ = false;
  // Only now, so that whoever hears of a wake can claim the task.
  uint32_t state = JavaThread::kIdle;
  if (blocked_) thread_.wake_state_.compare_exchange_strong(state, JavaThread::kSuspended);
  return WaitLocked();
}

Task::Wait Task::CurrentWait() {
  std::lock_guard lock(mutex_);
  return WaitLocked();
}

Task::Wait Task::WaitLocked() const {
  if (claimed_ || thread_.wake_state_.load() != JavaThread::kSuspended) return {};
  if (deadline_ == kNoDeadline) return {true, awaits_host, UINT64_MAX};
  std::chrono::nanoseconds left = deadline_ - std::chrono::steady_clock::now();
  return left.count() <= 0 ? Wait{} : Wait{true, awaits_host, static_cast<uint64_t>(left.count())};
}

void Task::SwapWakeFunction(std::function<void()>& function) {
  std::lock_guard lock(mutex_);
  on_wake_.swap(function);
}

void Task::OnWake() {
  std::lock_guard lock(mutex_);
  if (on_wake_ && !claimed_) on_wake_();
}

bool Task::IsSuspendedAnd(absl::FunctionRef<bool(JavaThread&)> test) {
  std::lock_guard lock(mutex_);
  return !claimed_ && test(thread_);
}

void Task::SuspendUntil(Deadline deadline) {
  blocked_ = true;
  deadline_ = deadline;
  thread_.stack().Suspend();
}

void Task::Yield() {
  if (!may_yield || !can_suspend() || IsInScopedAccess(thread_)) return;
  BlockingRegion region(thread_);
  thread_.stack().Suspend();
}

bool WouldWaitForTask(JavaThread& thread, absl::FunctionRef<bool(JavaThread&)> holds) {
  if (thread.task != nullptr || !thread.in_host_call.load(std::memory_order_relaxed)) return false;
  bool found = false;
  thread.vm().threads().ForEach([&](JavaThread& other) {
    found = found || (other.task != nullptr && other.task->IsSuspendedAnd(holds));
  });
  return found;
}

bool ThrowWouldWaitForTask(JavaThread& thread, const char* what) {
  return Throw(
      thread, kIllegalMonitorStateException,
      Cat("This call would wait for ", what,
          " that a suspended task holds: finish that task first, or make this call a task"));
}

}  // namespace gangway
