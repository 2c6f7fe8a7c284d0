// What the VM knows of waiting for the locks of java.util.concurrent.
//
// A thread that waits for such a lock has put a node into the lock's queue, which is a list of Java
// objects, and has then parked. If a time limit simply unwound it, the node would stay and hold up
// every thread behind it. These functions find that node and take it out. All of them are for a
// thread in Unsafe.park, and only the last reaches a safepoint.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_LOCK_WAITS_H_
#define GANGWAY_RUNTIME_JDK_THREADS_LOCK_WAITS_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Whether it is parked on a lock or on one of a lock's conditions.
bool WaitsForLock(JavaThread& thread);
// Whether `other`, which is not running, owns that lock, or has been woken to take it first.
bool IsAheadForLock(JavaThread& thread, JavaThread& other);
// The java.lang.Thread that owns that lock, or null.
Object* OwnerOfAwaitedLock(JavaThread& thread);
// Whether `other`, which is not running, has been woken to take a lock for which a virtual thread
// has queued too. The calling thread need not be parked for this.
bool IsAheadOfVirtualThread(JavaThread& thread, JavaThread& other);

// Makes sure that no signal chooses this thread. False if one has already.
bool TryLeaveCondition(JavaThread& thread);
bool IsInLockQueue(JavaThread& thread);
// For a thread that gives its wait up, and has an exception pending. Cancels its place in the
// queue.
void LeaveLockQueue(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_LOCK_WAITS_H_
