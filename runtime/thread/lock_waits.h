// What the VM knows of waiting for the locks of java.util.concurrent, whose queues are Java
// objects. All of these are for a thread in Unsafe.park.
#ifndef GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_
#define GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_

#include <cstddef>

#include "runtime/thread/java_thread.h"

namespace gangway {

// The code of locks, conditions, semaphores and latches, and of parking itself.
bool IsLockCode(const Method& method);

// The newest frames, as far as they are lock code.
struct ParkFrames {
  size_t count = 0;
  bool is_in_condition = false;  // They include Condition.await.
};
ParkFrames InspectPark(const JavaThread& thread);

bool WaitsForLock(JavaThread& thread);
// Whether `other`, which is not running, owns that lock, or has been woken to take it first.
bool IsAheadForLock(JavaThread& thread, JavaThread& other);

// Makes sure that no signal chooses this thread. False if one has already.
bool TryLeaveCondition(JavaThread& thread);
bool IsInLockQueue(JavaThread& thread);
// For a thread that gives its wait up, and has an exception pending. Cancels its place in the
// lock's queue, which would hold up all who come after it. Runs Java.
void LeaveLockQueue(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_
