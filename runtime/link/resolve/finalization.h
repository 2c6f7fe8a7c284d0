// Registers objects for finalization, at no cost to those that have no finalizer.
//
// Java registers an object when its constructors reach Object's. A test there would slow down every
// allocation. So the constructors of a class with a finalizer call "finalizing copies" of their
// superclasses' constructors instead. A copy has the same bytecode but is translated apart, and
// where it would call Object's constructor it registers the object.
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_

#include "runtime/object/handle.h"

namespace gangway {

// What an invokespecial of `constructor` in `from` runs. Null when the metaspace is full.
// It reaches no safepoint.
Method* ConstructorToCall(JavaThread& thread, const Method& from, Method& constructor);

// The same for deserialisation, which runs a superclass's `constructor` on a new object of `made`.
Method* ConstructorToCall(JavaThread& thread, const Class& made, Method& constructor);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_FINALIZATION_H_
