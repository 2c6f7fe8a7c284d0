// The part of FormatChecker that checks the class's flags and supertypes, and its fields and
// methods (JVMS 4.1, 4.5 and 4.6).
#include <bit>
#include <cstdio>
#include <string>
#include <unordered_set>

#include "runtime/classfile/access_flags.h"
#include "runtime/classfile/format_checker.h"

namespace gangway::classfile {
namespace {

constexpr uint16_t kVisibility = kAccPublic | kAccPrivate | kAccProtected;

std::string IllegalModifiers(std::string_view kind, std::string_view name, uint16_t access) {
  char hex[8];
  const int length = std::snprintf(hex, sizeof(hex), "0x%X", access);
  return std::string(kind)
      .append(" ")
      .append(name)
      .append(" has illegal modifiers ")
      .append(hex, length);
}

bool HasOneVisibilityAtMost(uint16_t access) {
  return std::popcount<unsigned>(access & kVisibility) <= 1;
}
bool HasAll(uint16_t access, int flags) { return (access & flags) == flags; }
bool HasAny(uint16_t access, int flags) { return (access & flags) != 0; }

bool AreLegalFieldFlags(uint16_t access, bool in_interface, uint16_t version) {
  if (!in_interface)
    return HasOneVisibilityAtMost(access) && !HasAll(access, kAccFinal | kAccVolatile);
  const int ignored = kAccSynthetic | (version < kJava5 ? kAccEnum : 0);
  return (access & ~ignored) == (kAccPublic | kAccStatic | kAccFinal);
}

bool AreLegalMethodFlags(uint16_t access, bool in_interface, bool is_constructor,
                         uint16_t version) {
  int forbidden = 0;
  if (HasAny(access, kAccAbstract)) {
    forbidden |= kAccFinal | kAccNative | kAccPrivate | kAccStatic;
    if (version >= kJava5) forbidden |= kAccSynchronized | (version < kJava17 ? kAccStrict : 0);
  }
  if (is_constructor) {
    forbidden |= kAccStatic | kAccFinal | kAccSynchronized | kAccNative | kAccAbstract;
    if (version >= kJava5) forbidden |= kAccBridge;
  }
  if (in_interface && version >= kJava8) {
    if (!HasAny(access, kAccPublic | kAccPrivate)) return false;
    forbidden |= kAccFinal | kAccNative | kAccSynchronized;
  } else if (in_interface && !HasAll(access, kAccPublic | kAccAbstract)) {
    return false;
  }
  return HasOneVisibilityAtMost(access) && !HasAny(access, forbidden);
}

}  // namespace

bool FormatChecker::Check() {
  if (!CheckConstants() || !CheckHierarchy()) return false;
  for (const MemberInfo& field : file_.fields) {
    if (!CheckField(field)) return false;
  }
  for (const MemberInfo& method : file_.methods) {
    if (!CheckMethod(method)) return false;
  }
  ByteReader attributes = ReaderAt(file_.attributes);
  return CheckDistinct(file_.fields, "field") && CheckDistinct(file_.methods, "method") &&
         CheckAttributes(attributes, kClass) && CheckBootstrapIndices();
}

bool FormatChecker::ExpectInstanceClass(uint16_t index, const char* role) {
  return (pool_.tag(index) == Tag::kClass && !pool_.Text(index).starts_with('[')) ||
         Fail(std::string("Invalid ").append(role).append(" index ") + std::to_string(index));
}

bool FormatChecker::CheckClassFlags(uint16_t access) {
  const bool is_interface = HasAny(access, kAccInterface);
  const int forbidden = is_interface ? kAccSuper | kAccEnum : kAccAnnotation;
  if (is_interface && !since(kJava6)) access |= kAccAbstract;
  if (HasAll(access, kAccAbstract | kAccFinal) || (is_interface && !HasAny(access, kAccAbstract)) ||
      (since(kJava5) && HasAny(access, forbidden))) {
    return Fail(IllegalModifiers("A", "class", access));
  }
  return true;
}

bool FormatChecker::CheckHierarchy() {
  constexpr std::string_view kObject = "java/lang/Object";
  if (!ExpectInstanceClass(file_.this_class, "this class") || !CheckClassFlags(file_.access))
    return false;
  const bool is_root = file_.super_class == 0 && pool_.Text(file_.this_class) == kObject;
  if (!is_root && !ExpectInstanceClass(file_.super_class, "superclass")) return false;
  if (HasAny(file_.access, kAccInterface) &&
      (is_root || pool_.Text(file_.super_class) != kObject)) {
    return Fail("Interfaces must have java.lang.Object as superclass");
  }
  std::unordered_set<uint32_t> seen;
  for (const uint16_t index : file_.interfaces) {
    if (!ExpectInstanceClass(index, "interface")) return false;
    if (!seen.insert(IdentityOf(Operand(index, 0))).second) {
      return Fail(std::string("Duplicate interface name \"").append(pool_.Text(index)) + '"');
    }
  }
  return true;
}

bool FormatChecker::CheckField(const MemberInfo& field) {
  if (!CheckFieldSignature(field.name, field.descriptor)) return false;
  if (!AreLegalFieldFlags(field.access, HasAny(file_.access, kAccInterface), file_.major_version)) {
    return Fail(IllegalModifiers("Field", pool_.Utf8(field.name), field.access));
  }
  member_ = &field;
  ByteReader attributes = ReaderAt(field.attributes);
  return CheckAttributes(attributes, kField);
}

bool FormatChecker::CheckMethod(const MemberInfo& method) {
  if (!CheckMethodSignature(method.name, method.descriptor)) return false;
  const std::string_view name = pool_.Utf8(method.name);
  const bool in_interface = HasAny(file_.access, kAccInterface);
  if (name == "<clinit>") {
    if (!HasAny(method.access, kAccStatic)) return Fail("Method <clinit> is not static");
  } else if (name == "<init>" && in_interface) {
    return Fail("Interface cannot have a method named <init>");
  } else if (!AreLegalMethodFlags(method.access, in_interface, name == "<init>",
                                  file_.major_version)) {
    return Fail(IllegalModifiers("Method", name, method.access));
  }
  if (ArgumentSlots(method) > kMaxArgumentSlots)
    return Fail("Too many arguments in method signature");
  if (HasAny(method.access, kAccNative | kAccAbstract) != (method.code == 0)) {
    return Fail(method.code == 0 ? "Absent Code attribute in method that is not native or abstract"
                                 : "Code attribute in native or abstract methods");
  }
  member_ = &method;
  ByteReader attributes = ReaderAt(method.attributes);
  return CheckAttributes(attributes, kMethod);
}

uint32_t FormatChecker::ArgumentSlots(const MemberInfo& method) const {
  return texts_[method.descriptor].parameter_slots + (HasAny(method.access, kAccStatic) ? 0 : 1);
}

bool FormatChecker::CheckDistinct(const std::vector<MemberInfo>& members, const char* kind) {
  std::unordered_set<uint32_t> seen(members.size());
  for (const MemberInfo& member : members) {
    if (!seen.insert(IdentityOf(member.name) << 16 | IdentityOf(member.descriptor)).second) {
      return Fail(std::string("Duplicate ")
                      .append(kind)
                      .append(" name \"")
                      .append(pool_.Utf8(member.name))
                      .append("\" with signature \"")
                      .append(pool_.Utf8(member.descriptor)) +
                  '"');
    }
  }
  return true;
}

}  // namespace gangway::classfile
