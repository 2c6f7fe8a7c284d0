// Runs the class library's own start-up code. A VM that does this boots cold; most are instead
// restored from a snapshot of one that did (snapshot.h).
#ifndef GANGWAY_RUNTIME_JDK_BOOT_LIBRARY_STARTUP_H_
#define GANGWAY_RUNTIME_JDK_BOOT_LIBRARY_STARTUP_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Takes a VM with no classes to where System's three phases of initialisation are over. `thread`
// becomes the main thread.
[[nodiscard]] bool StartClassLibrary(JavaThread& thread);

// Limits direct buffers to the heap's greatest size, unless the user has set a limit. The library's
// own default is Runtime.maxMemory(), which follows a memory limit that the host may raise later.
// Every VM needs this, whether it was started cold or restored.
void SetDirectMemoryLimit(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_LIBRARY_STARTUP_H_
