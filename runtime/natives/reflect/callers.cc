// The natives that ask who is calling.

#include <algorithm>
#include <string_view>
#include <vector>

#include "runtime/engine.h"
#include "runtime/link/class_loading.h"
#include "runtime/natives/native.h"
#include "runtime/natives/results.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/vm.h"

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
  if (!type.Has(Class::kTrusted)) return false;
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

bool IsAccessController(const Class& type) {
  return type.loader->is_library() && type.name() == "java/security/AccessController";
}

// The protection domains on the stack, down to whoever called doPrivileged. Null when only the
// class library is there and nothing is privileged.
Object* StackContext(JavaThread& thread) {
  std::vector<Class*> classes;
  bool privileged = false;
  FindCaller(thread, 0, [&](const Method& method) {
    if (IsAccessController(*method.holder)) {
      privileged |= method.name() == "executePrivileged";
      return false;
    }
    Object* domain = DomainOf(thread, MirrorOf(thread, *method.holder));
    auto same = [&](const Class* seen) {
      return DomainOf(thread, MirrorOf(thread, *seen)) == domain;
    };
    if (domain != nullptr && std::ranges::none_of(classes, same)) classes.push_back(method.holder);
    return privileged;
  });
  if (classes.empty() && !privileged) return nullptr;
  Local context(thread, NewLibraryObject(thread, "java/security/AccessControlContext"));
  if (!context) return nullptr;
  SetField<bool>(thread, *context, "isPrivileged", privileged);
  SetField<bool>(thread, *context, "isAuthorized", true);
  if (classes.empty()) return *context;
  Object* domains = NewArrayFrom(
      thread, RequireBootClass(thread, "java/security/ProtectionDomain"), classes.size(),
      [&](size_t i) { return DomainOf(thread, MirrorOf(thread, *classes[i])); });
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
      Leaf<glue::DoNothing>(kController, "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V"),
      Native<StackContext>(kController, "getStackAccessControlContext",
                           "()Ljava/security/AccessControlContext;"),
      Native<InheritedContext>(kController, "getInheritedAccessControlContext",
                               "()Ljava/security/AccessControlContext;"),
  };
  return kEntries;
}

}  // namespace gangway
