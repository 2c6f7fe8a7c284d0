// The natives that tell the library which classes have assertions enabled, from -ea and its kin.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using Scope = AssertionSwitch::Scope;

bool DefaultAssertionStatus(JavaThread& thread, Scope scope) {
  bool enabled = false;
  for (const AssertionSwitch& given : thread.vm().options().assertions) {
    if (given.scope == scope) enabled = given.enabled;
  }
  return enabled;
}

// The most specific switch decides, and among equals the last.
bool DesiredAssertionStatus(JavaThread& thread, Handle mirror) {
  const std::vector<AssertionSwitch>& switches = thread.vm().options().assertions;
  if (switches.empty()) return false;
  const Class& type = ClassOfMirror(thread, *mirror);
  std::string name = type.JavaName();
  bool enabled = DefaultAssertionStatus(thread, type.loader->kind == LoaderData::Kind::kBoot
                                                    ? Scope::kSystemClasses
                                                    : Scope::kUserClasses);
  size_t longest = 0;
  for (const AssertionSwitch& given : switches) {
    bool in_package = given.name.empty() ? name.find('.') == std::string::npos
                                         : name.starts_with(given.name + ".");
    bool applies = given.scope == Scope::kClass ? given.name == name
                                                : given.scope == Scope::kPackage && in_package;
    if (applies && given.name.size() >= longest) {
      longest = given.name.size();
      enabled = given.enabled;
    }
  }
  return enabled;
}

// Lists the switches of one scope in two parallel arrays.
bool FillDirectives(JavaThread& thread, Handle directives, Scope scope,
                    jdk::FieldBinding<Object*> names_field,
                    jdk::FieldBinding<Object*> flags_field) {
  std::vector<std::string> names;
  std::vector<bool> flags;
  for (const AssertionSwitch& given : thread.vm().options().assertions) {
    if (given.scope != scope) continue;
    names.push_back(given.name);
    flags.push_back(given.enabled);
  }
  Object* array = NewArray(thread, BasicType::kBoolean, static_cast<int32_t>(flags.size()));
  if (array != nullptr) std::ranges::copy(flags, array->elements<bool>());
  return FillField(thread, directives, flags_field, array) &&
         FillField(thread, directives, names_field, NewStringArray(thread, names));
}

// A loader asks for all the switches when a program first sets a status on it.
Object* RetrieveDirectives(JavaThread& thread) {
  Local directives(thread, NewLibraryObject(thread, jdk::kAssertionDirectives));
  if (!directives ||
      !FillDirectives(thread, directives, Scope::kClass, jdk::kAssertionDirectivesClasses,
                      jdk::kAssertionDirectivesClassEnabled) ||
      !FillDirectives(thread, directives, Scope::kPackage, jdk::kAssertionDirectivesPackages,
                      jdk::kAssertionDirectivesPackageEnabled)) {
    return nullptr;
  }
  SetField(thread, *directives, jdk::kAssertionDirectivesDefault,
           DefaultAssertionStatus(thread, Scope::kUserClasses));
  return *directives;
}

}  // namespace

NativeTable AssertionNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<DesiredAssertionStatus>(jdk::kClass, "desiredAssertionStatus0",
                                     "(Ljava/lang/Class;)Z"),
      Native<RetrieveDirectives>(jdk::kClassLoader, "retrieveDirectives",
                                 "()Ljava/lang/AssertionStatusDirectives;"),
  };
  return kEntries;
}

}  // namespace gangway
