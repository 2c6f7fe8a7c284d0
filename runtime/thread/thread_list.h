// Owns a VM's Java threads, and stops the world for a pause.
//
// To stop the world, a thread sets kSafepointRequest on all the others and waits until none is
// running. A running thread notices at its next poll. A thread in a BlockingRegion is stopped
// already, and notices when it leaves the region. There is no thread of the VM's own for this: a
// pause runs on the thread that asks for it.
//
// Leaving and entering the running state must be cheap, so a thread does it with no fence. The
// stopper makes up for that with a fence on every core (base/os/process_fence.h), after which each
// thread has either seen the request or is seen to be running. Where the system forbids that fence,
// every thread gets kFenceRequest and fences itself.
#ifndef GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"
#include "runtime/thread/task/task_holders.h"

namespace gangway {

class ThreadList {
 public:
  explicit ThreadList(Vm& vm) : vm_(vm) {}

  // Makes a thread that is not running and has no java.lang.Thread. Null when out of memory, or
  // after TerminateAll. The caller is not running in this VM. A size of zero asks for the VM's
  // default.
  JavaThread* Add(size_t stack_bytes = 0, bool is_compiler = false);
  // Frees a thread that is not running. The caller is not running in this VM either.
  void Remove(JavaThread& thread);

  // No thread is added or freed meanwhile. `visit` must not reach a safepoint.
  void ForEach(absl::FunctionRef<void(JavaThread&)> visit);
  // Runs `action` while no thread can be freed.
  void WhileStable(absl::FunctionRef<void()> action);
  // Terminates every thread, and refuses new ones.
  void TerminateAll(Termination reason);

  // While this is set, each thread stands still at its next call or loop, unless it is being
  // terminated. That goes for new threads too.
  void SetStandingStill(bool is_standing_still);

  // A tenant goes on from the ids of its template, which seed the threads' identity hashes.
  uint32_t last_id() const { return last_id_; }
  void set_last_id(uint32_t id) { last_id_ = id; }

  // Has every thread time its calls from the host, from now on. The world must be stopped.
  void MeterHostCalls();

  // A daemon is stranded if it was woken when the system had no OS thread for it.
  void NoteStrandedDaemon() { has_stranded_daemon_ = true; }
  bool has_stranded_daemon() const { return has_stranded_daemon_; }
  void WakeStrandedDaemons();

  TaskHolders& task_holders() { return task_holders_; }

  // `self` is the calling thread, or null if that is not a Java thread. See gc::Host.
  void StopTheWorld(JavaThread* self);
  void ResumeTheWorld(JavaThread* self);
  void WhileStopped(JavaThread& self, absl::FunctionRef<void()> action) {
    StopTheWorld(&self);
    action();
    ResumeTheWorld(&self);
  }

  // A handshake is over once each other thread has been seen outside every scoped access
  // (scoped_access.h). No thread waits for another meanwhile: one that is running answers at its
  // next poll and goes on, and IsHandshakeOver answers for the others. The first gives the number
  // by which the second knows the handshake.
  uint64_t BeginHandshake(JavaThread& self);
  bool IsHandshakeOver(uint64_t number);

 private:
  friend class JavaThread;

  void FenceOtherThreads() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool TryToAnswerHandshakes(JavaThread& thread) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void NotifyStopped();
  void AwaitResume(JavaThread& thread);
  void AwaitResumeLocked(JavaThread* thread) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Vm& vm_;
  Mutex mutex_{LockRank::kThreadList};
  CondVar stopped_;
  CondVar resumed_;
  std::vector<std::unique_ptr<JavaThread>> threads_ ABSL_GUARDED_BY(mutex_);
  // The threads that owe an answer, each with the number of the oldest handshake that awaits it.
  absl::flat_hash_map<JavaThread*, uint64_t> unanswered_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_handshake_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<uint32_t> last_id_{0};
  std::atomic<bool> has_stranded_daemon_{false};
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  bool expects_brief_pause_ ABSL_GUARDED_BY(mutex_) = false;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  bool is_standing_still_ ABSL_GUARDED_BY(mutex_) = false;
  bool meters_host_calls_ ABSL_GUARDED_BY(mutex_) = false;
  bool threads_fence_themselves_ ABSL_GUARDED_BY(mutex_) = false;
  TaskHolders task_holders_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_LIST_H_
