// The waits that an interrupt ends, other than Object.wait. Thread.interrupt sets the flag in the
// java.lang.Thread, and then unparks.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_PARKING_H_
#define GANGWAY_RUNTIME_JDK_THREADS_PARKING_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

void Sleep(JavaThread& thread, Deadline deadline);
void Park(JavaThread& thread, Deadline deadline);
// Takes a java.lang.Thread, which may be null or not alive. It reaches no safepoint.
void Unpark(JavaThread& thread, Object* object);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_PARKING_H_
