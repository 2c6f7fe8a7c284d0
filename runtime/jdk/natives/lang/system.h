// The natives of System, Runtime and Shutdown, and those by which jdk.internal.misc asks about the
// process. This header has the few that other code shares.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// The number of processors that the guest is told of: what the options or a container's quota say,
// or else as many as the calling thread may run on.
int AvailableProcessors(const Vm& vm);

// These two are also natives of java.lang.management.
int32_t Processors(JavaThread& thread);
Object* RuntimeArguments(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_
