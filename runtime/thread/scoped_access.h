// Revokes memory that Java code may be using: a shared arena's, or a buffer that the host has lent.
//
// The library touches such memory only inside its @Scoped methods, which first check that it has
// not been revoked. So whoever revokes it sets that flag, and then waits for the threads that are
// inside one. C++ may touch it too, if it reaches no safepoint between its own check and the
// access.
//
// A scoped access does not park, wait or call a guest, and no task's slice ends inside one. So it
// is always on the stack of a JavaThread, never in the frames of an unmounted virtual thread.
#ifndef GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_
#define GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// For the calling thread, or one that is not running.
bool IsInScopedAccess(const JavaThread& thread);

// Returns once every access that began before the call has ended. Those are short, so even a
// terminated thread waits.
void AwaitScopedAccesses(JavaThread& self);
// The same for a guest, whose time limit and slice may end the wait. False if the thread has been
// terminated, and then the memory must not be freed.
[[nodiscard]] bool AwaitScopedAccessesOrStop(JavaThread& self);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_
