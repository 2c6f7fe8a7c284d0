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

#include "runtime/jdk/bindings/bindings.h"
#include "runtime/object/class.h"
#include "runtime/object/handle.h"

namespace gangway {

// An instruction that needs linking.
struct SitePlace {
  Method& caller;
  uint32_t bci;
  uint16_t index;  // Of its constant.
};

// Whether the constant at `handle` is a method handle that calls this static method of the library.
// It goes by the names, and loads nothing. That suffices, since only the class library can define a
// class in java.*.
bool IsHandleTo(const Class& from, uint16_t handle, jdk::AnyMethodBinding method);

// An invokedynamic whose bootstrap method has been recognised.
struct DynamicSite {
  // Whether the bootstrap method's argument `i` exists, and is of this kind.
  bool HasArgument(size_t i, classfile::Tag tag) const {
    return i < arguments.size() && from.pool().tag(arguments[i]) == tag;
  }

  SitePlace place;
  Class& from;  // The class that holds the instruction.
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
// For SwitchBootstraps.typeSwitch and enumSwitch.
Method* LinkTypeSwitch(JavaThread& thread, const DynamicSite& site);
Method* LinkEnumSwitch(JavaThread& thread, const DynamicSite& site);

// Whether a method of VarHandle with this name is an access mode, such as "getAndAdd".
bool IsAccessMode(std::string_view name);
// For a call of an access mode of VarHandle.
Method* LinkVarHandleAccess(JavaThread& thread, const SitePlace& place, Local& appendix);

// For the calls of invokeExact in the library's accessors of reflection: those of methods and
// constructors, and those of fields. They meet the handles that the VM makes for them, which the
// library could not call, so these two never decline.
Method* LinkReflectiveCall(JavaThread& thread, const SitePlace& place);
Method* LinkReflectiveFieldAccess(JavaThread& thread, const SitePlace& place);

// For a site that may meet values which its short cut cannot handle. This makes a target from the
// leaf named `entry` (runtime/jdk/natives/native.h), whose native must be CallInLibrary. The leaf's
// last argument is the site's appendix.
Method* NewDecliningTarget(JavaThread& thread, const SitePlace& place, std::string_view descriptor,
                           std::string_view entry);
// Runs when such a leaf declines. It has the library link the same site, and calls that link.
Slot CallInLibrary(JavaThread& thread, Slot* arguments, const void* target);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_INVOKE_SHORT_CUTS_H_
