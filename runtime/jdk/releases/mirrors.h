// What a java.lang.Class holds in its own fields, which in 25 is more than in 17.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_MIRRORS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_MIRRORS_H_

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Fills those fields of a new mirror that not every library has. It reaches no safepoint.
void CompleteMirror(JavaThread& thread, Class& type, Object* mirror);
// Where a mirror refers to the signers of its class.
uint32_t OffsetOfSigners(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_MIRRORS_H_
