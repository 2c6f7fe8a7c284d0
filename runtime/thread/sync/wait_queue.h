#ifndef GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "base/mutex.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// A condition variable for Java threads, whose waits can be cancelled.
class WaitQueue {
 public:
  // Whoever makes `done` true calls WakeAll afterwards. The deadline ends the wait too. False once
  // terminated.
  [[nodiscard]] bool WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done,
                               Deadline deadline = kNoDeadline);
  // The same, for a caller that waits in a way of its own. `block` returns as JavaThread::Block.
  [[nodiscard]] bool WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done,
                               absl::FunctionRef<bool()> block);
  void WakeAll();

 private:
  Mutex mutex_{LockRank::kWaitQueue};
  std::vector<JavaThread*> waiters_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_WAIT_QUEUE_H_
