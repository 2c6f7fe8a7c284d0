// A Java thread without an OS thread. It runs only inside Run, and where another
// thread would block, it gives control back instead.
#ifndef GANGWAY_RUNTIME_THREAD_TASK_H_
#define GANGWAY_RUNTIME_THREAD_TASK_H_

#include <cstdint>
#include <functional>
#include <mutex>

#include "absl/functional/function_ref.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

class Task {
 public:
  struct Wait {
    bool blocked = false;
    bool for_host = false;
    uint64_t nanoseconds = 0;  // Until it ends by itself, or UINT64_MAX.
  };

  // The thread must be removed before the task is destroyed.
  Task(JavaThread& thread, std::function<void()> job);

  JavaThread& thread() const { return thread_; }

  // For whoever drives the task, from any OS thread: Claim, Run, Release.
  [[nodiscard]] bool Claim();
  // True once the job has ended.
  [[nodiscard]] bool Run();
  Wait Release();

  Wait CurrentWait();
  void SwapWakeFunction(std::function<void()>& function);
  // Whether it is suspended and `test` holds of its thread.
  bool IsSuspendedAnd(absl::FunctionRef<bool(JavaThread&)> test);

  // For the task's own thread, while it is running.
  bool can_suspend() const { return pins == 0 && thread_.critical_depth == 0; }
  // It may return early, without suspending.
  void SuspendUntil(Deadline deadline);
  // Does nothing where the task must not be put aside.
  void Yield();

  // For JavaThread::Wake.
  void OnWake();

  int pins = 0;  // While above zero, it blocks its OS thread.
  bool may_yield = false;
  bool awaits_host = false;

 private:
  Wait WaitLocked() const;
  bool MustLeaveLibraryFirst(bool blocks);

  JavaThread& thread_;
  std::function<void()> job_;
  bool started_ = false;
  bool blocked_ = false;
  uint32_t deferrals_ = 0;
  Deadline deadline_;
  std::mutex mutex_;
  bool claimed_ = false;
  std::function<void()> on_wake_;
};

// A plain call from the host must not wait for a suspended task: nobody would
// resume it. If `thread` is such a call and a suspended task `holds` what it wants,
// this is true.
bool WouldWaitForTask(JavaThread& thread, absl::FunctionRef<bool(JavaThread&)> holds);
// Always false.
bool ThrowWouldWaitForTask(JavaThread& thread, const char* what);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_TASK_H_
