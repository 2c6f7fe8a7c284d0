#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// The processors that this process may run on.
int AvailableProcessors();

// Natives that java.lang.management shares.
int32_t Processors(JavaThread& thread);
Object* RuntimeArguments(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_SYSTEM_H_
