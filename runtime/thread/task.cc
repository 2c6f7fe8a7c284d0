#include "runtime/thread/task.h"

#include <chrono>
#include <thread>
#include <utility>

#include "runtime/classfile/bytecodes.h"
#include "runtime/engine.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// One is about 200 microseconds, so a guest can stretch a slice by a tenth of a second at most.
constexpr uint32_t kMaxDeferrals = 500;
constexpr std::chrono::microseconds kDeferredWait{200};

bool TakesMonitor(const Method& method) {
  if (method.is_synchronized()) return true;
  if (!method.has_bytecode()) return false;
  const std::span<const uint8_t> code = method.bytecode().code();
  for (uint32_t bci = 0; bci < code.size();) {
    const classfile::Instruction instruction = classfile::Decode(code, bci);
    if (instruction.op == classfile::Bytecode::kMonitorenter) return true;
    bci += instruction.length;
  }
  return false;
}

// Whether library code is running, on behalf of a loader, an initialiser or a monitor of its own.
// A native that blocks waits for the outside world, and for as long as that takes.
bool IsInLibrarySection(const JavaThread& thread, bool blocks) {
  if (thread.linking_depth == 0 && thread.locks.empty()) return false;
  bool inside = false;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    if (!method.holder->loader->is_library()) return false;
    if (std::exchange(blocks, false) && method.is_native()) return false;
    inside = thread.linking_depth != 0 || TakesMonitor(method);
    return !inside;
  });
  return inside;
}

}  // namespace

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

// A plain call that met this task's holdings would be refused in the middle of library code, which
// expects no exception there: it could lose a jar's resources, or a class, for good.
bool Task::MustLeaveLibraryFirst(bool blocks) {
  if (!IsInLibrarySection(thread_, blocks)) {
    deferrals_ = 0;
    return false;
  }
  if (deferrals_ == kMaxDeferrals) return false;
  ++deferrals_;
  return true;
}

void Task::SuspendUntil(Deadline deadline) {
  if (MustLeaveLibraryFirst(/*blocks=*/true)) return std::this_thread::sleep_for(kDeferredWait);
  blocked_ = true;
  deadline_ = deadline;
  thread_.stack().Suspend();
}

void Task::Yield() {
  if (!may_yield || !can_suspend() || IsInScopedAccess(thread_)) return;
  if (MustLeaveLibraryFirst(/*blocks=*/false)) return;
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
