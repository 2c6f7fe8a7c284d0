#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Each with its java.lang.Thread. `visit` must not reach a safepoint.
void ForEachLiveThread(JavaThread& thread, absl::FunctionRef<void(JavaThread&, Object*)> visit);

// A Thread[] of those that are alive.
Object* AllThreads(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_
