// Between the VM's members and java.lang.reflect's. An object's `slot` is the
// member's index in its class.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_

#include "runtime/object/member.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Of a java.lang.reflect.Method or Constructor. Neither reaches a safepoint.
Method& MethodOfExecutable(JavaThread& thread, Object* executable);
Field& FieldOfReflected(JavaThread& thread, Object* field);

// A Constructor for <init>, and otherwise a Method. Both load the types that the member names.
Object* NewReflectedMethod(JavaThread& thread, Method& method);
Object* NewReflectedField(JavaThread& thread, Field& field);

// Whether not even reflection may change the field.
bool IsTrustedFinal(const Field& field);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_
