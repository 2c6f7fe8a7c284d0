// The natives that ask who is calling.

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/calls.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool ExtendsLibraryClass(const Class& type, std::string_view name) {
  for (const Class* super = type.super; super != nullptr; super = super->super) {
    if (super->name() == name) return super->loader->is_library();
  }
  return false;
}

// Reflection and method handles pass a call on, and are nobody's caller.
bool IsPassThrough(const Method& method) {
  const Class& type = *method.holder;
  if (method.Has(Method::kLambdaForm)) return true;
  if (!type.Has(Class::kTrusted) && !type.Has(Class::kPrivileged)) return false;
  return (type.name() == "java/lang/reflect/Method" && method.name() == "invoke") ||
         ExtendsLibraryClass(type, "jdk/internal/reflect/MethodAccessorImpl");
}

// Offers each caller, less the newest `skip` frames, until `accept` takes one.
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

Object* LatestUserDefinedLoader(JavaThread& thread) {
  Class* found = FindCaller(thread, 0, [](const Method& method) {
    return !method.holder->loader->is_library() &&
           !ExtendsLibraryClass(*method.holder, "jdk/internal/reflect/ConstructorAccessorImpl");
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

// Runs in C++ so that StackContext can find the arguments: the action, a context and the caller.
Slot ExecutePrivileged(JavaThread& thread, Slot* arguments, const void* data) {
  std::string_view descriptor =
      *classfile::Parameters(static_cast<const Method*>(data)->descriptor()).begin();
  Handle action(&arguments[0].reference);
  const Class* type = RequireType(thread, *thread.universe().boot_loader, descriptor);
  if (type == nullptr) return {};
  if (!action) {
    Throw(thread, kNullPointerException);
    return {};
  }
  Method* run = SelectMethod(thread, thread.ClassOf(*action),
                             *type->FindMethod("run", "()Ljava/lang/Object;"));
  const Slot* outer = std::exchange(thread.frames.privileged, arguments);
  Slot result = Call(thread, run, action);
  thread.frames.privileged = outer;
  return result;
}

// The protection domains on the stack, down to whoever called doPrivileged. Null when only the
// class library is there and nothing is privileged.
Object* StackContext(JavaThread& thread) {
  const Slot* privileged = thread.frames.privileged;
  std::vector<const Class*> classes;
  auto domain_of = [&](const Class* type) { return DomainOf(thread, MirrorOf(thread, *type)); };
  auto add = [&](const Class* type) {
    Object* domain = domain_of(type);
    if (domain != nullptr && std::ranges::find(classes, domain, domain_of) == classes.end())
      classes.push_back(type);
  };
  thread.vm().engine().WalkFrames(thread, [&](Method& method, int /*bci*/) {
    add(method.holder);
    return method.native == 0 || method.name() != "executePrivileged";
  });
  if (privileged != nullptr && privileged[2].reference != nullptr)
    add(&ClassOfMirror(thread, privileged[2].reference));
  if (classes.empty() && privileged == nullptr) return nullptr;
  Local context(thread, NewLibraryObject(thread, "java/security/AccessControlContext"));
  if (!context) return nullptr;
  SetField<bool>(thread, *context, "isPrivileged", privileged != nullptr);
  SetField<bool>(thread, *context, "isAuthorized", true);
  if (privileged != nullptr)
    SetField<Object*>(thread, *context, "privilegedContext", privileged[1].reference);
  if (classes.empty()) return *context;
  Object* domains = NewArrayFrom(thread, RequireBootClass(thread, "java/security/ProtectionDomain"),
                                 classes.size(), [&](size_t i) { return domain_of(classes[i]); });
  return FillField(thread, context, "context", domains) ? *context : nullptr;
}

Object* InheritedContext(JavaThread& thread) {
  return GetField<Object*>(thread, ThreadObject(thread), "inheritedAccessControlContext");
}

}  // namespace

NativeTable CallerNatives() {
  constexpr std::string_view kController = "java/security/AccessController";
  static constexpr NativeEntry kEntries[] = {
      Native<CallerClass>("jdk/internal/reflect/Reflection", "getCallerClass",
                          "()Ljava/lang/Class;"),
      Native<LatestUserDefinedLoader>("jdk/internal/misc/VM", "latestUserDefinedLoader0",
                                      "()Ljava/lang/ClassLoader;"),
      Native<ClassContext>("java/lang/SecurityManager", "getClassContext", "()[Ljava/lang/Class;"),
      Leaf<DomainOf>("java/lang/Class", "getProtectionDomain0",
                     "()Ljava/security/ProtectionDomain;"),
      Leaf<DomainOf>(kController, "getProtectionDomain",
                     "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;"),
      {kController, "executePrivileged",
       "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/"
       "Class;)Ljava/lang/Object;",
       ExecutePrivileged},
      {kController, "executePrivileged",
       "(Ljava/security/PrivilegedExceptionAction;Ljava/security/AccessControlContext;Ljava/lang/"
       "Class;)Ljava/lang/Object;",
       ExecutePrivileged},
      Native<StackContext>(kController, "getStackAccessControlContext",
                           "()Ljava/security/AccessControlContext;"),
      Native<InheritedContext>(kController, "getInheritedAccessControlContext",
                               "()Ljava/security/AccessControlContext;"),
  };
  return kEntries;
}

}  // namespace gangway
