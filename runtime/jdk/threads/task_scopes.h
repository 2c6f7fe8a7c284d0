// What becomes of a StructuredTaskScope when a time limit ends the call that opened it.
//
// A thread keeps its open scopes in a list, and the guest closes each in a `finally`, which a stop
// does not run. The scope would stay on the host's thread for all later calls, and its subtasks
// would never be cancelled. So the VM watches that list, and takes such scopes off it.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_TASK_SCOPES_H_
#define GANGWAY_RUNTIME_JDK_THREADS_TASK_SCOPES_H_

#include <cstddef>

#include "runtime/thread/java_thread.h"

namespace gangway {

// See ClassLibrary::AbandonTaskScopes.
void AbandonTaskScopes(JavaThread& thread, size_t kept);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_TASK_SCOPES_H_
