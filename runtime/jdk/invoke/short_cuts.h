// Links the commonest sites without java.lang.invoke, whose first use costs tens of milliseconds.
//
// Each function gives the site's target. It declines whatever is unusual or ill-formed, by
// returning null with nothing or a LinkageError pending; the library then links the site, or
// words the error.
#ifndef GANGWAY_RUNTIME_JDK_INVOKE_SHORT_CUTS_H_
#define GANGWAY_RUNTIME_JDK_INVOKE_SHORT_CUTS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// An invokedynamic whose bootstrap method has been recognised.
struct DynamicSite {
  // Whether the bootstrap method's argument `i` exists, and is of this kind.
  bool HasArgument(size_t i, classfile::Tag tag) const {
    return i < arguments.size() && from.pool().tag(arguments[i]) == tag;
  }

  Method& caller;
  Class& from;
  std::string_view name;
  std::string_view descriptor;
  std::span<const uint16_t> arguments;
  Local& appendix;
};

// LambdaMetafactory.metafactory and altMetafactory.
Method* LinkLambda(JavaThread& thread, const DynamicSite& site);
Method* LinkFlaggedLambda(JavaThread& thread, const DynamicSite& site);
// StringConcatFactory.makeConcatWithConstants.
Method* LinkConcatenation(JavaThread& thread, const DynamicSite& site);
// ObjectMethods.bootstrap.
Method* LinkRecordMethod(JavaThread& thread, const DynamicSite& site);

// An access mode of VarHandle. Its target calls LinkFallback for a handle that it does not know.
Method* LinkVarHandleAccess(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index,
                            Local& appendix);
// As LinkSite without a short cut. The answer is kept apart from LinkSite's.
const LinkedSite* LinkFallback(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_SHORT_CUTS_H_
