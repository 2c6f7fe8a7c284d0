// The waits that an interrupt ends. Thread.interrupt sets the flag in the
// java.lang.Thread, and then unparks.
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/lock_waits.h"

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
  while (!thread.park_permit.exchange(false) && !IsInterrupted(thread, false) &&
         !HasPassed(deadline)) {
    if (deadline == kNoDeadline && RefuseWaitForTasksLock(thread)) return;
    if (!thread.Block(deadline)) return;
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
