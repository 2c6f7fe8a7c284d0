// The short cuts, which link the commonest call sites without java.lang.invoke. The first use of
// that package generates classes in Java, and takes an interpreter tens of milliseconds.
//
// Each Link function gives the site's target (call_sites.h). It may decline whatever is unusual or
// ill-formed, by returning null with either no exception or a LinkageError pending. The library is
// then asked to link the site, so that any error is in the library's words.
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
  Class& from;  // The class of `caller`.
  std::string_view name;
  std::string_view descriptor;
  std::span<const uint16_t> arguments;  // Indices of constants, for the bootstrap method.
  Local& appendix;                      // For the short cut to set, if its target takes one.
};

// For LambdaMetafactory.metafactory and altMetafactory.
Method* LinkLambda(JavaThread& thread, const DynamicSite& site);
Method* LinkAltLambda(JavaThread& thread, const DynamicSite& site);
// For StringConcatFactory.makeConcatWithConstants.
Method* LinkConcatenation(JavaThread& thread, const DynamicSite& site);
// For ObjectMethods.bootstrap, which makes a record's equals, hashCode and toString.
Method* LinkRecordMethod(JavaThread& thread, const DynamicSite& site);

// Whether a method of VarHandle with this name is an access mode, such as "getAndAdd".
bool IsAccessMode(std::string_view name);
// For a call of an access mode of VarHandle. The site may meet any handle, so the target calls
// LinkFallback when it meets one that it does not know.
Method* LinkVarHandleAccess(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index,
                            Local& appendix);
// Links a site as LinkSite does, but always through the library. The result is recorded apart from
// that of LinkSite.
const LinkedSite* LinkFallback(JavaThread& thread, Method& caller, uint32_t bci, uint16_t index);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_SHORT_CUTS_H_
