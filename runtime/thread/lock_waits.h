// What the VM knows of the locks of java.util.concurrent, whose queues are Java objects.
#ifndef GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_
#define GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// For a thread about to park. True, with an exception pending, if it must not,
// because the lock is held by a suspended task.
bool RefuseWaitForTasksLock(JavaThread& thread);

// Whether the thread was parked in a lock or a condition when it was unwound.
bool HasAbandonedWait(JavaThread& thread);
// Cancels its place in the queue, which would hold up all who come after it. Runs Java.
void LeaveLockQueue(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LOCK_WAITS_H_
