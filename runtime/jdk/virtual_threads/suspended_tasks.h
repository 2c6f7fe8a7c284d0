// A thread that needs a lock from a suspended task runs that task until it lets go; see
// runtime/thread/task/task_holders.h. An unmounted virtual thread can run nothing, so the
// scheduler's unblocker does that on its behalf. Neither function reaches a safepoint.
#ifndef GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SUSPENDED_TASKS_H_
#define GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SUSPENDED_TASKS_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// For the carrier, in a VM that has tasks, once its virtual thread has been suspended into `chunk`.
// True if that is waiting for a monitor or a lock, so that the unblocker must look at the tasks
// again.
bool NoteVirtualWait(JavaThread& thread, Object* chunk);
// Whether some virtual thread is waiting for this suspended task.
bool HoldsUpVirtualThread(JavaThread& thread, JavaThread& task);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SUSPENDED_TASKS_H_
