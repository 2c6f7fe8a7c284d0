// The system's resolver can take many seconds, and nothing can interrupt it. So a look-up runs on a
// thread of its own, and the guest's thread waits for that as it does for anything else.
#ifndef GANGWAY_RUNTIME_SANDBOX_RESOLVER_THREADS_H_
#define GANGWAY_RUNTIME_SANDBOX_RESOLVER_THREADS_H_

#include <functional>

#include "runtime/thread/java_thread.h"

namespace gangway {

// True once `work` has run. False if the system has no thread, or the caller is terminated. The
// work may then still be running, even after the VM has been freed, so it must own all that it
// uses.
[[nodiscard]] bool RunOnResolverThread(JavaThread& thread, std::function<void()> work);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_RESOLVER_THREADS_H_
