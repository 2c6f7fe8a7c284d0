// Converts between primitive values and the objects that box them.
#ifndef GANGWAY_RUNTIME_JDK_BOXING_H_
#define GANGWAY_RUNTIME_JDK_BOXING_H_

#include "runtime/jdk/bindings/bindings.h"

namespace gangway {

// What the library has for boxing and unboxing one primitive type.
struct Boxing {
  jdk::ClassBinding box;
  jdk::RowId value;  // The field of the box.
  jdk::AnyMethodBinding value_of;
  jdk::AnyMethodBinding unbox;
  // An object whose static type is no box is cast to this class, and unboxed by this method.
  jdk::ClassBinding general_box;
  jdk::AnyMethodBinding general_unbox;
};

const Boxing& BoxingOf(BasicType type);

// Integer.valueOf and its kin. A reference stays as it is, and void gives null.
Object* Box(JavaThread& thread, BasicType type, Slot value);
// The primitive type that an object boxes, with its value; else kReference. It reaches no
// safepoint.
BasicType Unbox(JavaThread& thread, Object* object, Slot& value);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOXING_H_
