// Converts between the VM's fields and methods and the objects of java.lang.reflect that stand for
// them. Such an object identifies its member by two fields: `clazz` is the class, and `slot` is the
// index in Class::fields or Class::methods.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_

#include "runtime/jdk/bindings/access.h"
#include "runtime/object/member.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// These take a java.lang.reflect.Field, a Method, a Constructor, and either of the last two. None
// reaches a safepoint.
inline Field& FieldOfReflected(JavaThread& thread, Object* field) {
  return ClassOfMirror(thread, GetField(thread, field, jdk::kFieldClass))
      .fields[GetField(thread, field, jdk::kFieldSlot)];
}
inline Method& MethodOfReflected(JavaThread& thread, Object* method) {
  return ClassOfMirror(thread, GetField(thread, method, jdk::kMethodClass))
      .methods[GetField(thread, method, jdk::kMethodSlot)];
}
inline Method& ConstructorOfReflected(JavaThread& thread, Object* constructor) {
  return ClassOfMirror(thread, GetField(thread, constructor, jdk::kConstructorClass))
      .methods[GetField(thread, constructor, jdk::kConstructorSlot)];
}
Method& MethodOfExecutable(JavaThread& thread, Object* executable);

// Each makes a new object, and loads the classes in the member's descriptor. The first makes a
// Constructor for <init>, and otherwise a Method.
Object* NewReflectedMethod(JavaThread& thread, Method& method);
Object* NewReflectedField(JavaThread& thread, Field& field);

// Whether not even reflection may change the field.
bool IsTrustedFinal(const Field& field);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_REFLECT_MEMBERS_H_
