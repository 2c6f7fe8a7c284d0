// The OS threads that a VM has started, for Java threads and for its ServiceThread.
//
// A thread whose work has ended lingers for a moment, since a program that has started one short
// thread tends to start more. So do the stacks of ended Java threads. An idle VM keeps neither.
#ifndef GANGWAY_RUNTIME_THREAD_OS_THREAD_POOL_H_
#define GANGWAY_RUNTIME_THREAD_OS_THREAD_POOL_H_

#include <pthread.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/mutex.h"

namespace gangway {

class OsThreadPool {
 public:
  // Runs `body` on an OS thread that has a small stack and takes no signal. False if the system has
  // none to give, or after JoinAll.
  [[nodiscard]] bool Spawn(std::function<void()> body);
  // Waits for all of them, and refuses new ones. The caller is not running in the VM.
  void JoinAll();

  // Offers the mapping of an ended Java thread's stack for reuse. Only a thread of this pool may,
  // since the last of them to leave unmaps what is kept.
  [[nodiscard]] bool KeepStack(std::span<char> mapping);
  // Null if there is none of that size.
  char* TakeStack(size_t bytes);

 private:
  // Empty when the calling thread is to end.
  std::function<void()> AwaitBody();
  void OnEnded(std::span<char> stack);

  Mutex mutex_{LockRank::kOsThreads};
  CondVar ended_;
  CondVar offered_;
  // Work for the lingering threads, and never more than there are of them.
  std::vector<std::function<void()>> bodies_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::span<char>> spare_stacks_ ABSL_GUARDED_BY(mutex_);
  size_t lingering_ ABSL_GUARDED_BY(mutex_) = 0;
  int alive_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  // A thread cannot unmap the stack that it runs on, so each joins the one that ended before it.
  std::optional<pthread_t> last_ended_ ABSL_GUARDED_BY(mutex_);
  std::span<char> stack_of_last_ended_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_OS_THREAD_POOL_H_
