// The natives of java.lang.Thread. Most of their work is in runtime/jdk/threads; ThreadMXBean
// shares the one that is declared here.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// A Thread[] of the threads that are alive.
Object* AllThreads(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_THREAD_H_
