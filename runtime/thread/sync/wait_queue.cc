#include "runtime/thread/sync/wait_queue.h"

#include "base/mutex.h"

namespace gangway {

bool WaitQueue::WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done, Deadline deadline) {
  return WaitUntil(
      thread, [&] { return done() || std::chrono::steady_clock::now() >= deadline; },
      [&] { return thread.Block(deadline); });
}

bool WaitQueue::WaitUntil(JavaThread& thread, absl::FunctionRef<bool()> done,
                          absl::FunctionRef<bool()> block) {
  {
    ScopedLock lock(mutex_);
    waiters_.push_back(&thread);
  }
  bool alive = true;
  while (alive && !done()) alive = block();
  ScopedLock lock(mutex_);
  std::erase(waiters_, &thread);
  return alive;
}

void WaitQueue::WakeAll() {
  ScopedLock lock(mutex_);
  for (JavaThread* waiter : waiters_) waiter->Wake();
}

}  // namespace gangway
