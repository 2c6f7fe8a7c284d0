// Converts between primitive values and the objects that box them.
#ifndef GANGWAY_RUNTIME_JDK_BOXING_H_
#define GANGWAY_RUNTIME_JDK_BOXING_H_

#include "runtime/thread/java_thread.h"

namespace gangway {

// Integer.valueOf and its kin. A reference stays as it is, and void gives null.
Object* Box(JavaThread& thread, BasicType type, Slot value);
// The primitive type that an object boxes, with its value; else kReference. It reaches no
// safepoint.
BasicType Unbox(JavaThread& thread, Object* object, Slot& value);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOXING_H_
