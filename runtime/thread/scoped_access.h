// Revokes memory that Java code may be using, such as a buffer that the host has lent.
//
// The library touches such memory only inside its @Scoped methods, which first check that it has
// not been revoked. So whoever revokes it sets that flag, and then waits for the threads that are
// inside one.
#ifndef GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_
#define GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// For the calling thread, or one that is not running.
bool IsInScopedAccess(const JavaThread& thread);

// Returns once every access that began before the call has ended. Those are short,
// so even a terminated thread waits.
void AwaitScopedAccesses(JavaThread& self);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SCOPED_ACCESS_H_
