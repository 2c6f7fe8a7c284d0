#include "runtime/jdk/threads/parking.h"

#include "runtime/jdk/threads/lock_waits.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/task/task_holders.h"
#include "runtime/thread/thread_object.h"

namespace gangway {
namespace {

bool HasPassed(Deadline deadline) {
  return deadline != kNoDeadline && std::chrono::steady_clock::now() >= deadline;
}

}  // namespace

void Sleep(JavaThread& thread, Deadline deadline) {
  {
    StatusScope status(thread, ThreadStatus::kSleeping);
    while (!IsInterrupted(thread, false) && !HasPassed(deadline)) {
      if (!thread.Block(deadline)) return;
    }
  }
  if (IsInterrupted(thread, true)) Throw(thread, kInterruptedException, "sleep interrupted");
}

void Park(JavaThread& thread, Deadline deadline) {
  StatusScope status(thread,
                     deadline == kNoDeadline ? ThreadStatus::kParked : ThreadStatus::kTimedParked);
  ContendedWait wait(thread, "a lock",
                     /*is_queued=*/thread.host.task != nullptr && WaitsForLock(thread));
  auto is_ahead = [&](JavaThread& task) { return IsAheadForLock(thread, task); };
  while (!thread.waits.park_permit.exchange(false) && !IsInterrupted(thread, false) &&
         !HasPassed(deadline)) {
    if (!wait.Block(is_ahead, deadline, {PollSite::kPark})) return LeaveLockQueue(thread);
  }
}

void Unpark(JavaThread& thread, Object* object) {
  if (object == nullptr) return;
  WithJavaThread(thread, object, [](JavaThread& target) {
    target.waits.park_permit = true;
    target.Wake();
  });
}

}  // namespace gangway
