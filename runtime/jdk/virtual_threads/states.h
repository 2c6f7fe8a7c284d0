// The changes to a virtual thread's state that the library leaves to the VM, which are those around
// monitors. They implement the functions of ClassLibrary that have the same names.
#ifndef GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_STATES_H_
#define GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_STATES_H_

#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

void NoteBlocking(JavaThread& thread);
void NoteWaiting(JavaThread& thread, int64_t millis);
void NoteNotified(JavaThread& thread, Object* virtual_thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_STATES_H_
