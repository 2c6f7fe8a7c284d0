#include "runtime/link/resolve/access_checks.h"

#include <cstdio>
#include <optional>
#include <span>
#include <string>

#include "base/text.h"
#include "runtime/classfile/attributes.h"
#include "runtime/classfile/versions.h"
#include "runtime/link/library_linking.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/wording.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::kAccFinal;
using classfile::kAccProtected;
using classfile::kAccPublic;
using Attribute = std::optional<std::span<const uint8_t>>;

Attribute AttributeOf(const Class& type, std::string_view name, uint16_t since_version) {
  if (type.major_version < since_version) return std::nullopt;
  return FindAttribute(type.pool(), type.attributes(), name);
}

// Whether `list`, a count and that many class constants of `owner`, names `type`.
bool Lists(const Class& owner, Attribute list, const Class& type) {
  if (!list || type.Has(Class::kHidden)) return false;
  for (size_t at = 2; at < list->size(); at += 2) {
    if (owner.pool().Text(classfile::ReadU16(&(*list)[at])) == type.name()) return true;
  }
  return false;
}

bool InSamePackage(const Class& a, const Class& b) { return a.package.get() == b.package.get(); }

bool InSameModule(const Class& a, const Class& b) {
  return a.loader.get() == b.loader.get() && a.package->module.get() == b.package->module.get();
}

// Whether the modules allow the access, as far as one can tell without asking them.
bool IsPlainlyVisible(const Class& from, const Class& target) {
  if (from.loader->is_library() || InSameModule(from, target)) return true;
  const Module* home = target.package->module;
  if (home == nullptr) return from.package->module == nullptr;
  return target.package->exported_to_all.load(std::memory_order_acquire) &&
         (from.package->module == nullptr || home->name() == "java.base");
}

std::string DescribeModule(JavaThread& thread, const Class& type) {
  if (const Module* module = type.package->module) return Cat("module ", module->name());
  char hash[12];
  std::snprintf(hash, sizeof(hash), "0x%x", IdentityHash(thread, ModuleObjectOf(thread, type)));
  return Cat("unnamed module @", hash);
}

// For a public `target`. The message of a refusal starts with `prefix`.
bool AskModules(JavaThread& thread, const Class& from, const Class& target,
                std::string_view prefix) {
  const Local reader(thread, ModuleObjectOf(thread, from));
  const Local home(thread, ModuleObjectOf(thread, target));
  const std::string package = classfile::BinaryName(target.package->name());
  const Local package_name(thread, NewString(thread, package));
  if (!package_name) return false;
  const LibraryLinking& library = thread.vm().linking();
  const bool reads = library.ModuleReads(thread, reader, home);
  if (reads && library.ModuleExports(thread, home, package_name, reader)) return true;
  if (thread.has_exception()) return false;
  const std::string reader_name = DescribeModule(thread, from);
  const std::string home_name = DescribeModule(thread, target);
  return Throw(thread, kIllegalAccessError,
               Cat(prefix, "class ", from.JavaName(), " (in ", reader_name,
                   ") cannot access class ", target.JavaName(), " (in ", home_name, ") because ",
                   reads ? Cat(home_name, " does not export ", package, " to ", reader_name)
                         : Cat(reader_name, " does not read ", home_name)));
}

// With kIfLoaded, null while the host is not loaded.
Class* FindNestHost(JavaThread& thread, Class& type, Effort effort) {
  if (Class* known = type.nest_host) return known;
  Class* host = &type;
  const Attribute claim = AttributeOf(type, "NestHost", classfile::kJava11);
  if (claim && !type.Has(Class::kHidden)) {
    Class* named = ResolveClass(thread, type, classfile::ReadU16(claim->data()), effort);
    if (named == nullptr) {
      if (effort == Effort::kIfLoaded || !IsPending(thread, "java/lang/Throwable") ||
          IsPending(thread, kVirtualMachineError)) {
        return nullptr;
      }
      thread.TakeException();
    } else if (!named->is_array() && InSamePackage(type, *named) &&
               Lists(*named, AttributeOf(*named, "NestMembers", classfile::kJava11), type)) {
      host = named;
    }
  }
  type.nest_host = host;
  return host;
}

bool MayUse(JavaThread& thread, Class& from, const Class& named, const Member& member,
            Effort effort) {
  Class& holder = *member.holder;
  if (member.Is(kAccPublic) || &from == &holder || from.Has(Class::kPrivileged)) return true;
  if (member.is_private()) {
    if (!InSamePackage(from, holder)) return false;
    const Class* host = FindNestHost(thread, from, effort);
    return host != nullptr && host == FindNestHost(thread, holder, effort);
  }
  if (InSamePackage(from, holder)) return true;
  return member.Is(kAccProtected) && from.IsSubtypeOf(holder) &&
         (member.is_static() || named.IsSubtypeOf(from) ||
          (!named.is_interface() && from.IsSubtypeOf(named)));
}

bool RefuseMember(JavaThread& thread, const Class& from, const Member& member,
                  std::string_view what) {
  if (thread.has_exception()) return false;
  return Throw(
      thread, kIllegalAccessError,
      Cat("class ", from.JavaName(), " tried to access ",
          member.Is(classfile::kAccAbstract) ? "abstract " : "",
          member.Is(kAccProtected) ? "protected " : "", member.is_private() ? "private " : "", what,
          " (", DescribePlaces(thread, from, *member.holder), ')'));
}

bool CheckSupertypeAccess(JavaThread& thread, const Class& type, const Class& super) {
  if (InSamePackage(type, super)) return true;
  const std::string_view role = super.is_interface() ? "superinterface" : "superclass";
  if (super.Is(kAccPublic)) {
    return IsPlainlyVisible(type, super) ||
           AskModules(thread, type, super,
                      Cat(role, super.is_interface() ? "" : " access", " check failed: "));
  }
  const bool abstract = !super.is_interface() && super.Is(classfile::kAccAbstract);
  return Throw(thread, kIllegalAccessError,
               Cat("class ", type.JavaName(), " cannot access its ", abstract ? "abstract " : "",
                   role, ' ', super.JavaName(), " (", DescribePlaces(thread, type, super), ')'));
}

std::string ExplainSealing(JavaThread& thread, const Class& type, const Class& super) {
  const auto in_module = [&](const Class& each) {
    const Module* module = each.package->module;
    return Cat(each.JavaName(), " is in module '",
               module == nullptr ? "unnamed module" : module->name(), "' with loader ",
               DescribeLoader(thread, *each.loader));
  };
  const auto in_package = [&](const Class& each) {
    const std::string_view package = each.package->name();
    return Cat(each.JavaName(), " is in package '", package.empty() ? "unnamed" : package,
               "' with classloader ", DescribeLoader(thread, *each.loader));
  };
  if (!InSameModule(type, super))
    return Cat("Failed same module check: subclass ", in_module(type), ", and sealed class ",
               in_module(super));
  if (!type.Is(kAccPublic) && !InSamePackage(type, super)) {
    return Cat("Failed same package check: non-public subclass ", in_package(type),
               ", and sealed class ", in_package(super));
  }
  return Cat("Failed listed permitted subclass check: class ", type.JavaName(),
             " is not a permitted subclass of ", super.JavaName());
}

bool CheckSealing(JavaThread& thread, const Class& type, const Class& super) {
  const Attribute permitted = AttributeOf(super, "PermittedSubclasses", classfile::kJava17);
  if (!permitted || (InSameModule(type, super) && Lists(super, permitted, type) &&
                     (type.Is(kAccPublic) || InSamePackage(type, super)))) {
    return true;
  }
  if (thread.vm().linking().wording(thread).explains_sealing)
    return Throw(thread, kIncompatibleClassChangeError, ExplainSealing(thread, type, super));
  const std::string_view verb = type.is_interface() ? "extend" : "implement";
  return Throw(
      thread, kIncompatibleClassChangeError,
      Cat("class ", type.JavaName(), " cannot ",
          super.is_interface() ? Cat(verb, " sealed interface ") : "inherit from sealed class ",
          super.JavaName()));
}

bool CheckFinalMethods(JavaThread& thread, const Class& type) {
  for (const Class* super = type.super; super != nullptr; super = super->super) {
    for (const Method& fixed : super->methods) {
      if (!fixed.Is(kAccFinal) || fixed.is_static() || fixed.is_private()) continue;
      if (!fixed.Is(kAccPublic | kAccProtected) && !InSamePackage(type, *super)) continue;
      if (!thread.Poll()) return false;
      const Method* own = type.FindMethodLike(fixed);
      if (own == nullptr || own->is_static() || own->is_private()) continue;
      return Throw(thread, kIncompatibleClassChangeError,
                   Cat("class ", type.JavaName(), " overrides final method ", super->JavaName(),
                       '.', fixed.name(), fixed.descriptor()));
    }
  }
  return true;
}

}  // namespace

bool CheckClassAccess(JavaThread& thread, Class& from, Class& target, Effort effort) {
  const Class* element = &target;
  while (element->is_array()) element = element->component;
  if (element->is_primitive() || InSamePackage(from, *element) || from.Has(Class::kPrivileged)) {
    return true;
  }
  if (element->Is(kAccPublic)) {
    return IsPlainlyVisible(from, *element) ||
           (effort == Effort::kFull && AskModules(thread, from, *element, ""));
  }
  return effort == Effort::kFull &&
         Throw(thread, kIllegalAccessError,
               Cat("failed to access class ", element->JavaName(), " from class ", from.JavaName(),
                   " (", DescribePlaces(thread, *element, from), ')'));
}

bool CheckFieldAccess(JavaThread& thread, Class& from, Class& named, Field& field, Effort effort) {
  if (MayUse(thread, from, named, field, effort)) return true;
  return effort == Effort::kFull &&
         RefuseMember(thread, from, field,
                      Cat("field ", field.holder->JavaName(), '.', field.name()));
}

bool CheckMethodAccess(JavaThread& thread, Class& from, Class& named, Method& method,
                       Effort effort) {
  if (named.is_array() && method.name() == "clone") return true;
  if (MayUse(thread, from, named, method, effort)) return true;
  return effort == Effort::kFull &&
         RefuseMember(thread, from, method, Cat("method '", method.Describe(), '\''));
}

bool CheckSupertypes(JavaThread& thread, Class& type) {
  if (type.super == nullptr || (type.Has(Class::kTrusted) && type.loader->is_library())) {
    return true;
  }
  const Class& super = *type.super;
  if (super.Is(kAccFinal)) {
    return Throw(
        thread, kIncompatibleClassChangeError,
        Cat("class ", type.JavaName(), " cannot inherit from final class ", super.JavaName()));
  }
  const bool privileged = type.Has(Class::kPrivileged);
  // A guest's loader could slip its own superclass under the library's reflection code. The other
  // privileged classes are the VM's, which are hidden or else defined by the library's loader.
  const bool may_be_accessor = privileged && !type.Has(Class::kHidden);
  if (thread.vm().linking().IsAccessor(super, Accessor::kAny)
          ? !may_be_accessor
          : may_be_accessor && !type.loader->is_library()) {
    return Throw(thread, kIllegalAccessError,
                 Cat("class ", type.JavaName(), " loaded by ", DescribeLoader(thread, *type.loader),
                     " cannot access ", thread.vm().linking().PackageOfAccessors(), " superclass ",
                     super.JavaName()));
  }
  const auto check = [&](const Class& supertype) {
    return CheckSealing(thread, type, supertype) &&
           (privileged || CheckSupertypeAccess(thread, type, supertype));
  };
  if (!check(super)) return false;
  for (const Class* interface : type.interfaces) {
    if (!check(*interface)) return false;
  }
  return CheckFinalMethods(thread, type);
}

Class* NestHostOf(JavaThread& thread, Class& type) {
  return FindNestHost(thread, type, Effort::kFull);
}

}  // namespace gangway
