// Memory that can be revoked is touched only inside the library's @Scoped methods,
// which first check that it has not been.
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
