#ifndef GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"
#include "runtime/thread/task/task_holders.h"

namespace gangway {

// Owns a VM's Java threads, and brings them to safepoints.
class ThreadList {
 public:
  explicit ThreadList(Vm& vm) : vm_(vm) {}

  // A new thread, not running and without a java.lang.Thread; null when out of
  // memory or after TerminateAll. The caller is not running in this VM. Zero
  // asks for the VM's stack size.
  JavaThread* Add(size_t stack_bytes = 0);
  // Frees a thread that is not running. Neither is the caller.
  void Remove(JavaThread& thread);

  // No thread is added or freed meanwhile. `visit` must not reach a safepoint.
  void ForEach(absl::FunctionRef<void(JavaThread&)> visit);
  // Runs `action` while no thread can be freed.
  void WhileStable(absl::FunctionRef<void()> action);
  // Terminates every thread, and refuses new ones.
  void TerminateAll(Termination reason);

  // From now on, every thread's calls from the host are timed. The world is stopped.
  void MeterHostCalls();

  // A daemon is stranded if it was woken when the system had no OS thread for it.
  void NoteStrandedDaemon() { has_stranded_daemon_ = true; }
  bool has_stranded_daemon() const { return has_stranded_daemon_; }
  void WakeStrandedDaemons();

  TaskHolders& task_holders() { return task_holders_; }

  // As in gc::Host.
  void StopTheWorld(JavaThread* self);
  void ResumeTheWorld(JavaThread* self);
  void WhileStopped(JavaThread& self, absl::FunctionRef<void()> action) {
    StopTheWorld(&self);
    action();
    ResumeTheWorld(&self);
  }

 private:
  friend class JavaThread;

  void FenceOtherThreads();
  void NotifyStopped();
  void AwaitResume(JavaThread& thread);
  void AwaitResumeLocked(JavaThread* thread) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Vm& vm_;
  Mutex mutex_{LockRank::kThreadList};
  CondVar stopped_;
  CondVar resumed_;
  std::vector<std::unique_ptr<JavaThread>> threads_;
  std::atomic<uint32_t> last_id_{0};
  std::atomic<bool> has_stranded_daemon_{false};
  bool stopping_ = false;
  bool expects_brief_pause_ = false;
  bool closed_ = false;
  bool meters_host_calls_ = false;
  bool threads_fence_themselves_ = false;
  TaskHolders task_holders_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_
