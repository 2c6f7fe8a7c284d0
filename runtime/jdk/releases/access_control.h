// The security manager, which only 17 has.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_ACCESS_CONTROL_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_ACCESS_CONTROL_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Whether the guest has installed one. It reaches no safepoint.
bool HasSecurityManager(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_ACCESS_CONTROL_H_
