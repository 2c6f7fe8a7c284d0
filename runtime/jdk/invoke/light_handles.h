// On 25 reflection reaches each member through a method handle, and to adapt a handle to its
// accessor the library generates several classes. So the VM gives those accessors "light handles"
// instead. A light handle is a DirectMethodHandle that has only the fields which the VM itself
// reads. No Java code sees one but its accessor, whose calls of invokeExact are linked by short
// cuts (short_cuts.h).
//
// The accessors remain the library's, and so do their checks, messages and frames.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_LIGHT_HANDLES_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_LIGHT_HANDLES_H_

#include "runtime/jdk/bindings/bindings.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// Makes one whose MemberName stands for `target`, and has the given `type`. Null after an
// exception.
Object* NewLightHandle(JavaThread& thread, const Member& target, Handle type);

// Makes a resolved MemberName that holds just enough for the engine to call `target`.
Object* NewLightMemberName(JavaThread& thread, const Member& target);
// Makes an object for a part of a light handle. No method is ever called on that, so its class is
// not initialised, and reflection works before java.lang.invoke does.
Object* NewLightPart(JavaThread& thread, jdk::ClassBinding type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_LIGHT_HANDLES_H_
