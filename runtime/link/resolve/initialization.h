// Takes a loaded class through linking (JVMS 5.4) and initialisation (5.5). Its state only moves
// forward:
//
//   kLoaded --> kLinked --> kInitializing --> kInitialized or kFailed
//
// The thread that moves it to kInitializing runs its initialiser, and any other waits for that.
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Verifies a class and its supertypes, once.
[[nodiscard]] bool LinkClass(JavaThread& thread, Class& type);
// True also while this very thread is initialising the class.
[[nodiscard]] bool InitializeClass(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_
