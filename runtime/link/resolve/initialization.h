#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Verifies a class and its supertypes, once.
[[nodiscard]] bool LinkClass(JavaThread& thread, Class& type);
// JVMS 5.5. True also while this very thread is initialising the class.
[[nodiscard]] bool InitializeClass(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_INITIALIZATION_H_
