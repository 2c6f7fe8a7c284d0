// Links the instructions and constants that go through java.lang.invoke: invokedynamic, calls of
// signature-polymorphic methods (JVMS 2.9.3), method types, method handles and dynamic constants.
//
// A call site is linked to a LinkedSite. That holds a static method, the "target", which takes the
// site's arguments and then perhaps one more object, the "appendix". A short cut (short_cuts.h)
// supplies the two for the commonest sites, and the library (upcalls.h) for the rest.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_

#include <cstdint>

#include "runtime/jdk/bindings/access.h"
#include "runtime/object/class.h"
#include "runtime/object/fields.h"

namespace gangway {

// What kind of signature-polymorphic method a call names, if any. The engine carries out the last
// five itself: invokeBasic calls the code of its receiver, and each linkTo method calls the
// MemberName that is its last argument.
enum class Polymorphic : uint8_t {
  kNo,
  kLinkedByLibrary,  // invoke, invokeExact and the access modes of VarHandle.
  kInvokeBasic,
  kLinkToStatic,
  kLinkToSpecial,
  kLinkToVirtual,
  kLinkToInterface,
};

// Classifies the method constant at `index` by its names alone, so it loads nothing.
Polymorphic ClassifyCall(const Class& from, uint16_t index);

// Links the invokedynamic or kLinkedByLibrary call at `bci`, whose constant is at `index`. Every
// thread gets the same answer, and the target's class is initialised.
const LinkedSite* LinkSite(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index);
// Null if the site is not linked yet. Reaches no safepoint.
const LinkedSite* FindLinkedSite(JavaThread& thread, const Method& caller, uint32_t bci,
                                 uint16_t index);

// Makes the object for a method type, a method handle or a dynamic constant, boxing a primitive
// value. The caller, ResolveConstant, caches it.
Object* MakeInvokeConstant(JavaThread& thread, Class& from, uint16_t index);

// The method that a resolved java.lang.invoke.MemberName stands for. Reaches no safepoint.
inline Method& TargetOfMember(JavaThread& thread, Object* member) {
  return thread.Metadata<Method>(
      GetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget)));
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_
