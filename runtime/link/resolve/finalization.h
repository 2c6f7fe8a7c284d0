// An object is registered for finalization when Object's constructor is reached. Other objects pay
// nothing for that: the constructors of a class with a finalizer call twins of their superclasses'
// constructors, which are translated apart, and only these call Finalizer.register for Object's.
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_

#include "runtime/object/handle.h"

namespace gangway {

// What an invokespecial of `constructor` in `from` runs. Null when the metaspace is full.
// It reaches no safepoint.
Method* ConstructorToCall(JavaThread& thread, const Method& from, Method& constructor);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_
