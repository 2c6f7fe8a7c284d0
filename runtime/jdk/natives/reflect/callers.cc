// The natives that walk the stack to ask who is calling: for caller-sensitive methods, for
// serialization, and for the access control of java.security.
#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/members.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Whether the method only passes a call on, as reflection and method handles do, and so counts as
// nobody's caller.
bool IsPassThrough(const Method& method) {
  const Class& type = *method.holder;
  if (method.Has(Method::kLambdaForm)) return true;
  if (!type.Has(Class::kTrusted) && !type.Has(Class::kPrivileged)) return false;
  return Is(method, jdk::kMethodInvoke) || IsSubtypeOf(type, jdk::kMethodAccessorImpl);
}

// Gives the class of the newest frame that `accept` takes, or null. It ignores the newest `skip`
// frames, and those that only pass a call on.
template <typename Predicate>
Class* FindCaller(JavaThread& thread, int skip, Predicate accept) {
  Class* found = nullptr;
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    if (skip-- <= 0 && !IsPassThrough(method) && accept(method)) found = method.holder;
    return found == nullptr;
  });
  return found;
}

// The newest two frames are this native and the caller-sensitive method.
Object* CallerClass(JavaThread& thread) {
  return MirrorOrNull(thread, FindCaller(thread, 2, [](const Method&) { return true; }));
}

// The library would parse the method's annotations, and generate a proxy class for each.
bool IsCallerSensitive(JavaThread& thread, Object* reflected) {
  return MethodOfReflected(thread, reflected).Has(Method::kCallerSensitive);
}

Object* LatestUserDefinedLoader(JavaThread& thread) {
  Class* found = FindCaller(thread, 0, [](const Method& method) {
    return !method.holder->loader->is_library() &&
           !IsSubtypeOf(*method.holder, jdk::kConstructorAccessorImpl);
  });
  return found == nullptr ? nullptr : LoaderObject(thread, *found->loader);
}

Object* ClassContext(JavaThread& thread) {
  std::vector<Class*> classes;
  FindCaller(thread, 0, [&](const Method& method) {
    if (!method.Is(classfile::kAccNative)) classes.push_back(method.holder);
    return false;
  });
  return NewClassArray(thread, classes);
}

Object* DomainOf(JavaThread& thread, Object* mirror) {
  return GetField<Object*>(thread, mirror, thread.fields().class_protection_domain);
}

// Replaces AccessController.executePrivileged, so that StackContext can find its arguments through
// FrameState::privileged. They are the action, a context and the caller's class.
template <const auto& kRun>
Slot ExecutePrivileged(JavaThread& thread, Slot* arguments, const void* /*data*/) {
  const Handle action(&arguments[0].reference);
  Method* declared = RequireMethod(thread, kRun);
  if (declared == nullptr) return {};
  if (!action) {
    Throw(thread, kNullPointerException);
    return {};
  }
  // The verifier does not check interface types, so this may throw.
  Method* run = SelectMethod(thread, thread.ClassOf(*action), *declared);
  const Slot* outer = std::exchange(thread.frames.privileged, arguments);
  Slot result = Call(thread, run, action);
  thread.frames.privileged = outer;
  return result;
}

// Makes an AccessControlContext of the protection domains on the stack, from the newest frame to
// the caller of the newest doPrivileged. Null when only the class library is there and nothing is
// privileged.
Object* StackContext(JavaThread& thread) {
  const Slot* privileged = thread.frames.privileged;
  // One class stands for each domain, since a Class* survives a safepoint and an Object* does not.
  std::vector<const Class*> classes;
  auto domain_of = [&](const Class* type) { return DomainOf(thread, MirrorOf(thread, *type)); };
  auto add = [&](const Class* type) {
    Object* domain = domain_of(type);
    if (domain != nullptr && std::ranges::find(classes, domain, domain_of) == classes.end())
      classes.push_back(type);
  };
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    add(method.holder);
    return method.native == 0 || !(Is(method, jdk::kAccessControllerExecuteAction) ||
                                   Is(method, jdk::kAccessControllerExecuteExceptionAction));
  });
  if (privileged != nullptr && privileged[2].reference != nullptr)
    add(&ClassOfMirror(thread, privileged[2].reference));
  if (classes.empty() && privileged == nullptr) return nullptr;
  Local context(thread, NewLibraryObject(thread, jdk::kAccessControlContext));
  if (!context) return nullptr;
  SetField(thread, *context, jdk::kAccessControlContextIsPrivileged, privileged != nullptr);
  SetField(thread, *context, jdk::kAccessControlContextIsAuthorized, true);
  if (privileged != nullptr)
    SetField(thread, *context, jdk::kAccessControlContextPrivilegedContext,
             privileged[1].reference);
  if (classes.empty()) return *context;
  Object* domains = NewArrayFrom(thread, RequireClass(thread, jdk::kProtectionDomain),
                                 classes.size(), [&](size_t i) { return domain_of(classes[i]); });
  return FillField(thread, context, jdk::kAccessControlContextDomains, domains) ? *context
                                                                                : nullptr;
}

Object* InheritedContext(JavaThread& thread) {
  return GetField(thread, ThreadObject(thread), jdk::kThreadInheritedContext);
}

}  // namespace

NativeTable CallerNatives() {
  constexpr std::string_view kController = jdk::kAccessController;
  static constexpr NativeEntry kEntries[] = {
      Native<CallerClass>("jdk/internal/reflect/Reflection", "getCallerClass",
                          "()Ljava/lang/Class;"),
      Native<LatestUserDefinedLoader>(jdk::kVM, "latestUserDefinedLoader0",
                                      "()Ljava/lang/ClassLoader;"),
      Native<ClassContext>("java/lang/SecurityManager", "getClassContext", "()[Ljava/lang/Class;",
                           jdk::kOnlyIn17),
      Leaf<IsCallerSensitive>("jdk/internal/reflect/Reflection", "isCallerSensitive",
                              "(Ljava/lang/reflect/Method;)Z"),
      Leaf<DomainOf>(jdk::kClass, "getProtectionDomain0", "()Ljava/security/ProtectionDomain;",
                     jdk::kOnlyIn17),
      Leaf<DomainOf>(kController, "getProtectionDomain",
                     "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", jdk::kOnlyIn17),
      {kController, "executePrivileged",
       "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)"
       "Ljava/lang/Object;",
       ExecutePrivileged<jdk::kPrivilegedActionRun>, nullptr, jdk::kOnlyIn17},
      {kController, "executePrivileged",
       "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;"
       "Ljava/lang/Class;)Ljava/lang/Object;",
       ExecutePrivileged<jdk::kPrivilegedExceptionActionRun>, nullptr, jdk::kOnlyIn17},
      Native<StackContext>(kController, "getStackAccessControlContext",
                           "()Ljava/security/AccessControlContext;", jdk::kOnlyIn17),
      Native<InheritedContext>(kController, "getInheritedAccessControlContext",
                               "()Ljava/security/AccessControlContext;", jdk::kOnlyIn17),
  };
  return kEntries;
}

}  // namespace gangway
