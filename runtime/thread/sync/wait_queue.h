// Lets Java threads wait for a condition. Unlike a CondVar it waits with JavaThread::Block, so the
// wait is a safepoint, can be terminated, and suspends a task.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

class WaitQueue {
 public:
  // Whoever makes `done` true calls WakeAll afterwards. The deadline ends the wait too. False once
  // terminated.
  [[nodiscard]] bool WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done,
                               Deadline deadline = kNoDeadline);
  // For a caller that waits in a way of its own. `block` returns as JavaThread::Block does.
  [[nodiscard]] bool WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done,
                               absl::FunctionRef<bool()> block);
  void WakeAll();

 private:
  Mutex mutex_{LockRank::kWaitQueue};
  std::vector<JavaThread*> waiters_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_
