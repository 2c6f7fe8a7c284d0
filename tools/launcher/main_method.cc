#include "tools/launcher/main_method.h"

#include "base/text.h"
#include "runtime/jdk/natives/reflect/class.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/releases/programs.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

constexpr std::string_view kWithArguments = "([Ljava/lang/String;)";
constexpr std::string_view kWithoutArguments = "()";

enum class Access : bool { kAny, kPublic };

// Finds a `main` with these parameters, whatever its result, as reflection would: in the class,
// then in its superclasses, and then among the instance methods of its interfaces.
Method* FindMain(const Class& type, std::string_view parameters, Access access) {
  const auto declared_in = [&](const Class& holder) {
    Method* found = nullptr;
    for (Method& method : holder.methods) {
      if (method.name() == "main" && method.descriptor().starts_with(parameters) &&
          (access == Access::kAny || method.Is(classfile::kAccPublic)) &&
          (found == nullptr || method.type == BasicType::kVoid)) {
        found = &method;
      }
    }
    return found;
  };
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (Method* method = declared_in(*each)) return method;
  }
  Method* narrowest = nullptr;
  for (const ItableEntry& entry : type.itable) {
    Method* method = declared_in(type.Sibling(entry.interface_id));
    if (method != nullptr && !method->is_static() && !method->is_private() &&
        (narrowest == nullptr || method->holder->IsSubtypeOf(*narrowest->holder)))
      narrowest = method;
  }
  return narrowest;
}

bool IsCallable(const Method* method) {
  return method != nullptr && method->type == BasicType::kVoid && !method->is_private();
}

absl::Status Refusal(std::string_view fault, const Class& type) {
  return absl::NotFoundError(
      Cat("Main method ", fault, " in class ", type.JavaName(),
          ", please define the main method as:\n   public static void main(String[] args)"));
}

absl::StatusOr<MainMethod> WithConstructor(Class& type, Method& method) {
  const std::string name = method.holder->JavaName();
  if (type.Is(classfile::kAccAbstract)) {
    return absl::InvalidArgumentError(
        Cat("abstract class ", name, " can not be instantiated\nplease use a concrete class"));
  }
  if (IsInnerMemberClass(type)) {
    return absl::InvalidArgumentError(
        Cat("non-static inner class ", name,
            " constructor can not be invoked \n"
            "make inner class static or move inner class out to separate source file"));
  }
  Method* constructor = type.FindMethod("<init>", "()V");
  if (constructor == nullptr || constructor->is_private()) {
    return absl::InvalidArgumentError(
        Cat("no non-private zero argument constructor found in class ", name,
            "\nremove private from existing constructor or define as:\n   public ", name, "()"));
  }
  return MainMethod{&type, &method, constructor};
}

}  // namespace

absl::StatusOr<MainMethod> ChooseMainMethod(JavaThread& thread, Class& type) {
  Method* method = FindMain(type, kWithArguments, Access::kPublic);
  if (AllowsAnyMainMethod(thread)) {
    if (method == nullptr) method = FindMain(type, kWithArguments, Access::kAny);
    if (!IsCallable(method)) method = FindMain(type, kWithoutArguments, Access::kAny);
  }
  if (!IsCallable(method)) return Refusal("not found", type);
  if (method->is_static()) return MainMethod{&type, method, nullptr};
  if (!AllowsAnyMainMethod(thread)) return Refusal("is not static", *method->holder);
  return WithConstructor(type, *method);
}

void CallMainMethod(JavaThread& thread, const MainMethod& main,
                    std::span<const std::string> arguments) {
  if (!InitializeClass(thread, *main.type)) return;
  const Local array(thread, NewStringArray(thread, arguments));
  if (!array) return;
  const Local instance(thread,
                       main.constructor == nullptr ? nullptr : Construct(thread, main.constructor));
  if (thread.has_exception()) return;
  Method* method = main.method->is_static() || IsStaticallyBound(*main.method)
                       ? main.method
                       : SelectMethod(thread, *main.type, *main.method);
  if (method == nullptr) return;
  // The method takes the instance, the array, both or neither.
  const Slot slots[] = {Slot::Of(*instance), Slot::Of(*array)};
  Invoke(thread, *method, std::span(slots).subspan(instance ? 0 : 1, method->argument_slots));
}

}  // namespace gangway
