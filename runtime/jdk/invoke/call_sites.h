// The part of linking that goes through java.lang.invoke.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_

#include <cstdint>

#include "runtime/jdk/bindings/access.h"
#include "runtime/object/class.h"
#include "runtime/object/fields.h"

namespace gangway {

// What a signature-polymorphic method stands for. The engine carries out the
// last five itself; the MemberName that linkTo* takes is its last argument.
enum class Polymorphic : uint8_t {
  kNo,
  kLinkedByLibrary,  // invoke, invokeExact and the access modes of VarHandle.
  kInvokeBasic,
  kLinkToStatic,
  kLinkToSpecial,
  kLinkToVirtual,
  kLinkToInterface,
};

// Of a method constant, by its names alone.
Polymorphic ClassifyCall(const Class& from, uint16_t index);

// For the invokedynamic or kLinkedByLibrary call at `bci`. Every thread gets the
// same answer, and the target's class is initialised.
const LinkedSite* LinkSite(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index);
// Null if the site is not linked yet. Reaches no safepoint.
const LinkedSite* FindLinkedSite(JavaThread& thread, const Method& caller, uint32_t bci,
                                 uint16_t index);

// Makes a method type, method handle or dynamic constant, a number boxed.
// ResolveConstant caches it.
Object* MakeInvokeConstant(JavaThread& thread, Class& from, uint16_t index);

// Of a resolved MemberName.
inline Method& TargetOfMember(JavaThread& thread, Object* member) {
  return thread.Metadata<Method>(
      GetField<MetaOffset>(thread, member, OffsetOf(thread, jdk::kMemberNameTarget)));
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_CALL_SITES_H_
