// A task is a Java thread without an OS thread, which the host runs a slice at a time. It runs only
// inside Run. Where another thread would block, it suspends its stack, and Run returns.
//
// Whoever runs a task must first claim it. That is normally the host, but a thread that needs a
// lock from a suspended task may claim it too; see task_holders.h. While a task is claimed, only
// the claimer touches the fields that the mutex does not guard.
#ifndef GANGWAY_RUNTIME_THREAD_TASK_TASK_H_
#define GANGWAY_RUNTIME_THREAD_TASK_TASK_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>

#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"
#include "runtime/thread/stop/grace.h"

namespace gangway {

class Task {
 public:
  // Why a task that has not ended is not running.
  struct Wait {
    bool blocked = false;
    bool for_host = false;     // See awaits_host.
    uint64_t nanoseconds = 0;  // Until it ends by itself, or UINT64_MAX.
  };
  // Calls Run, with whatever the task's owner sets up around that.
  using Driver = bool (*)(Task& task);

  // The thread must be removed before the task is destroyed.
  Task(JavaThread& thread, std::function<void()> job, Driver driver);

  JavaThread& thread() const { return thread_; }

  // For whoever drives the task, from any OS thread: Claim, Run, Release. Claiming waits for a
  // borrower's short slice to end, so the caller must not be running in the VM.
  [[nodiscard]] bool Claim();
  // True once the job has ended.
  [[nodiscard]] bool Run();
  Wait Release();

  Wait CurrentWait();
  // The function is called, on any thread, when a blocked task can run again.
  void SwapWakeFunction(std::function<void()>& function);

  // The rest is for the task's own thread, while it is running.
  // Whether a wait suspends the task, instead of blocking its OS thread. One that is being stopped
  // must finish in this run.
  bool suspends_to_wait() const {
    return can_suspend() && !thread_.IsRequested(JavaThread::kTerminateRequest);
  }
  // See runtime/thread/task/task_holders.h.
  bool is_borrowed() const { return is_borrowed_; }
  void SuspendUntil(Deadline deadline) {
    blocked_ = true;
    deadline_ = deadline;
    Suspend();
  }
  // Thread.yield.
  void Yield();
  // For each poll once the slice has ended. Suspends if this is a good place to.
  void EndSliceAt(const PollSite& site);
  // A borrowed task runs none of the host's functions, and does not end. It waits here for the
  // host to resume it.
  void ReturnIfBorrowed();

  // For JavaThread::Wake.
  void OnWake();

  int pins = 0;              // While above zero, it blocks its OS thread.
  bool may_yield = false;    // It is inside the Java call that the host has asked for.
  bool awaits_host = false;  // It is blocked on a host function whose answer is pending.
  // It stands in the queue of a monitor or a lock. Once woken, it holds up those behind it.
  bool is_queued = false;
  // A virtual thread has queued for one of its locks. That thread's carrier sets this.
  std::atomic<bool> owns_wanted_lock{false};

 private:
  friend class ContendedWait;

  bool can_suspend() const { return pins == 0 && thread_.critical_depth == 0; }
  bool CanEndSliceAt(const PollSite& site);
  // After a change of stacks the processor mispredicts every return, so this is inlined to add no
  // frame.
  [[gnu::always_inline]] void Suspend() {
    if (thread_.cpu.meters_host_calls) thread_.cpu.clock.Stop();
    {
      BlockingRegion region(thread_);
      thread_.stack().Suspend();
    }
    if (thread_.cpu.meters_host_calls && thread_.host.boundary != nullptr)
      thread_.cpu.clock.Start();
  }
  // Runs a slice of an unclaimed task that has left TaskHolders. The caller holds the mutex, which
  // this releases. False if the task is then blocked.
  bool RunBorrowed(JavaThread& borrower) ABSL_UNLOCK_FUNCTION(mutex_);
  Wait ReleaseLocked() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ListIfWanted() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Wait WaitLocked() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  JavaThread& thread_;
  std::function<void()> job_;
  const Driver driver_;
  bool started_ = false;
  bool blocked_ = false;
  bool needs_host_ = false;
  Deadline deadline_;
  std::optional<Grace> overrun_;
  // A slice runs on, briefly, while the task holds more than this many things.
  int64_t holds_to_reach_ = 0;

  Mutex mutex_{LockRank::kTask};
  CondVar returned_;
  bool claimed_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_borrowed_ = false;  // Written under the mutex, but the claimer reads it without.
  bool is_wanted_back_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_listed_ ABSL_GUARDED_BY(mutex_) = false;  // In TaskHolders.
  std::function<void()> on_wake_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_TASK_TASK_H_
