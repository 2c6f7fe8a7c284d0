// The waits that an interrupt ends. Thread.interrupt sets the flag in the
// java.lang.Thread, and then unparks.
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/lock_waits.h"
#include "runtime/thread/task_holders.h"

namespace gangway {
namespace {

bool HasPassed(Deadline deadline) {
  return deadline != kNoDeadline && std::chrono::steady_clock::now() >= deadline;
}

}  // namespace

bool IsInterrupted(JavaThread& thread, bool clear) {
  Object* object = ThreadObject(thread);
  if (object == nullptr) return false;
  std::atomic_ref flag(*object->At<bool>(thread.fields().thread_interrupted));
  return flag.load() && (!clear || flag.exchange(false));
}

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
                     /*is_queued=*/thread.task != nullptr && WaitsForLock(thread));
  auto is_ahead = [&](JavaThread& task) { return IsAheadForLock(thread, task); };
  while (!thread.park_permit.exchange(false) && !IsInterrupted(thread, false) &&
         !HasPassed(deadline)) {
    if (!wait.Block(is_ahead, deadline, {PollSite::kPark})) return LeaveLockQueue(thread);
  }
}

void Unpark(JavaThread& thread, Object* object) {
  if (object == nullptr) return;
  WithJavaThread(thread, object, [](JavaThread& target) {
    target.park_permit = true;
    target.Wake();
  });
}

}  // namespace gangway
