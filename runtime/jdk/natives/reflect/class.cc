// The natives by which java.lang.Class asks about a class as a whole: its kind, its supertypes, its
// nest, and the classes that enclose it or that it encloses. members.cc lists its fields and
// methods.
#include "runtime/jdk/natives/reflect/class.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/attributes.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/resolve/access_checks.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

bool IsInstanceOfMirror(JavaThread& thread, Object* self, Object* object) {
  return object != nullptr && thread.ClassOf(object).IsSubtypeOf(ClassOfMirror(thread, self));
}

std::optional<bool> IsAssignableFrom(JavaThread& thread, Object* self, Object* other) {
  if (other == nullptr) return std::nullopt;
  const Class& to = ClassOfMirror(thread, self);
  const Class& from = ClassOfMirror(thread, other);
  return to.is_primitive() || from.is_primitive() ? self == other : from.IsSubtypeOf(to);
}

// Runs when the leaf above declines, which it does only to have null refused.
bool CheckedIsAssignableFrom(JavaThread& thread, Handle self, Handle other) {
  std::optional<bool> answer = IsAssignableFrom(thread, *self, *other);
  return answer ? *answer : Throw(thread, kNullPointerException);
}

template <bool (Class::*Test)() const>
bool TestClass(JavaThread& thread, Object* self) {
  return (ClassOfMirror(thread, self).*Test)();
}

bool IsHidden(JavaThread& thread, Object* self) {
  return ClassOfMirror(thread, self).Has(Class::kHidden);
}

Object* InitName(JavaThread& thread, Handle self) {
  Object* name = NewInternedString(thread, ClassOfMirror(thread, *self).JavaName());
  if (name != nullptr) SetField(thread, *self, jdk::kClassName, name);
  return name;
}

Object* Superclass(JavaThread& thread, Object* self) {
  const Class& type = ClassOfMirror(thread, self);
  return type.is_interface() || type.is_primitive() ? nullptr : MirrorOrNull(thread, type.super);
}

Object* Interfaces(JavaThread& thread, Handle self) {
  const Class& type = ClassOfMirror(thread, *self);
  std::vector<Class*> interfaces(type.interfaces.begin(), type.interfaces.end());
  if (type.is_array())
    interfaces = {thread.universe().cloneable_class, thread.universe().serializable_class};
  return NewClassArray(thread, interfaces);
}

Object* Signers(JavaThread& thread, Handle self) {
  Local signers(thread, GetField(thread, *self, jdk::kClassSigners));
  return signers ? CloneObject(thread, signers) : nullptr;
}

void SetSigners(JavaThread& thread, Handle self, Handle signers) {
  const Class& type = ClassOfMirror(thread, *self);
  if (!type.is_array() && !type.is_primitive())
    SetField(thread, *self, jdk::kClassSigners, *signers);
}

Object* PrimitiveClass(JavaThread& thread, Handle name) {
  std::string keyword = ToUtf8(thread, *name);
  for (const Rel<Class>& type : thread.universe().basic_classes) {
    if (type->is_primitive() && type->name() == keyword) return MirrorOf(thread, *type);
  }
  return Throw(thread, kClassNotFoundException, keyword);
}

// An entry of the InnerClasses attribute. Each field but `access` is the index of a constant, or 0.
struct InnerClass {
  uint16_t inner;
  uint16_t outer;
  uint16_t simple_name;
  uint16_t access;
};

template <typename Predicate>
std::optional<InnerClass> FindInnerClass(Class& type, Predicate accept) {
  classfile::ByteReader reader(
      Attributes(type).Find("InnerClasses").value_or(std::span<const uint8_t>()));
  for (int left = reader.U16(); left > 0; --left) {
    InnerClass entry = {reader.U16(), reader.U16(), reader.U16(), reader.U16()};
    if (accept(entry)) return entry;
  }
  return std::nullopt;
}

// The entry for `inner` in the InnerClasses attribute of `lister`.
std::optional<InnerClass> EntryFor(Class& lister, const Class& inner) {
  if (inner.Has(Class::kHidden)) return std::nullopt;
  return FindInnerClass(lister, [&](const InnerClass& entry) {
    return lister.pool().Text(entry.inner) == inner.name();
  });
}

int32_t Modifiers(JavaThread& thread, Object* self) {
  return ModifiersOf(ClassOfMirror(thread, self));
}

int32_t AccessFlags(JavaThread& thread, Object* mirror) {
  Class& type = ClassOfMirror(thread, mirror);
  return type.is_primitive() ? ModifiersOf(type) : type.access;
}

// The minor version is in the upper half, just as the two lie in the class file.
int32_t FileVersion(JavaThread& thread, Object* self) {
  constexpr size_t kVersionOffset = 4;
  const Class& type = ClassOfMirror(thread, self);
  if (type.is_primitive()) return thread.universe().library_version;
  return static_cast<int32_t>(classfile::ReadU32(type.bytes.begin() + kVersionOffset));
}

bool IsPreviewEnabled(JavaThread& thread) { return thread.vm().options().enable_preview; }

bool CheckListed(JavaThread& thread, Class& outer, const Class& inner) {
  if (EntryFor(outer, inner)) return true;
  return Throw(
      thread, kIncompatibleClassChangeError,
      Cat(outer.JavaName(), " and ", inner.JavaName(), " disagree on InnerClasses attribute"));
}

Object* DeclaringClass(JavaThread& thread, Handle self) {
  Class& type = ClassOfMirror(thread, *self);
  std::optional<InnerClass> entry = EntryFor(type, type);
  if (!entry || entry->outer == 0) return nullptr;
  Class* outer = ResolveClass(thread, type, entry->outer);
  return outer != nullptr && CheckListed(thread, *outer, type) ? MirrorOf(thread, *outer) : nullptr;
}

Object* SimpleBinaryName(JavaThread& thread, Handle self) {
  Class& type = ClassOfMirror(thread, *self);
  std::optional<InnerClass> entry = EntryFor(type, type);
  return entry && entry->simple_name != 0
             ? NewInternedString(thread, type.pool().Utf8(entry->simple_name))
             : nullptr;
}

Object* DeclaredClasses(JavaThread& thread, Handle self) {
  Class& type = ClassOfMirror(thread, *self);
  std::vector<uint16_t> members;
  FindInnerClass(type, [&](const InnerClass& entry) {
    if (entry.outer != 0 && type.pool().Text(entry.outer) == type.name())
      members.push_back(entry.inner);
    return false;
  });
  return NewArrayFrom(thread, thread.universe().class_class, members.size(), [&](size_t i) {
    return MirrorOrNull(thread, ResolveClass(thread, type, members[i]));
  });
}

// Gives an array of the enclosing class, and the name and the descriptor of the enclosing method.
// The last two are null if no method encloses the class.
Object* EnclosingMethod(JavaThread& thread, Handle self) {
  Class& type = ClassOfMirror(thread, *self);
  auto body = Attributes(type).Find("EnclosingMethod");
  if (!body) return nullptr;
  uint16_t method = classfile::ReadU16(body->data() + 2);
  return NewArrayFrom(thread, thread.universe().object_class, 3, [&](size_t i) -> Object* {
    if (i == 0)
      return MirrorOrNull(thread, ResolveClass(thread, type, classfile::ReadU16(body->data())));
    if (method == 0) return nullptr;
    classfile::NameAndType member = type.pool().NameAndTypeAt(method);
    return NewString(thread, i == 1 ? member.name : member.descriptor);
  });
}

// Adds the classes that an attribute lists, leaving out those that cannot be resolved.
bool AddListedClasses(JavaThread& thread, Class& type, std::string_view attribute,
                      std::vector<Class*>& classes) {
  for (uint16_t constant : Attributes(type).Constants(attribute)) {
    if (Class* listed = ResolveClass(thread, type, constant)) {
      classes.push_back(listed);
    } else if (IsPending(thread, kLinkageError)) {
      thread.TakeException();
    } else {
      return false;
    }
  }
  return true;
}

Object* PermittedSubclasses(JavaThread& thread, Handle self) {
  Class& type = ClassOfMirror(thread, *self);
  if (!Attributes(type).Find("PermittedSubclasses")) return nullptr;
  std::vector<Class*> classes;
  return AddListedClasses(thread, type, "PermittedSubclasses", classes)
             ? NewClassArray(thread, classes)
             : nullptr;
}

Object* NestHost(JavaThread& thread, Handle self) {
  return MirrorOrNull(thread, NestHostOf(thread, ClassOfMirror(thread, *self)));
}

Object* NestMembers(JavaThread& thread, Handle self) {
  Class* host = NestHostOf(thread, ClassOfMirror(thread, *self));
  std::vector<Class*> members = {host};
  if (host == nullptr || !AddListedClasses(thread, *host, "NestMembers", members)) return nullptr;
  std::erase_if(members, [&](Class* member) {
    return thread.has_exception() || member->is_array() || NestHostOf(thread, *member) != host;
  });
  return thread.has_exception() ? nullptr : NewClassArray(thread, members);
}

bool AreNestMates(JavaThread& thread, Handle first, Handle second) {
  Class* host = NestHostOf(thread, ClassOfMirror(thread, *first));
  return host != nullptr && host == NestHostOf(thread, ClassOfMirror(thread, *second));
}

}  // namespace

// A nested class has its source's modifiers only in InnerClasses. An array has the visibility of
// its element type.
int32_t ModifiersOf(Class& type) {
  constexpr int32_t kNoInstances = classfile::kAccAbstract | classfile::kAccFinal;
  constexpr int32_t kVisibility =
      classfile::kAccPublic | classfile::kAccPrivate | classfile::kAccProtected;
  constexpr int32_t kModifiers =
      (classfile::kClassFlags | kVisibility | classfile::kAccStatic) & ~classfile::kAccSuper;
  Class* element = &type;
  while (element->is_array()) element = element->component;
  if (element->is_primitive()) return classfile::kAccPublic | kNoInstances;
  std::optional<InnerClass> entry = EntryFor(*element, *element);
  int32_t access = entry ? entry->access : element->access;
  return type.is_array() ? (access & kVisibility) | kNoInstances : access & kModifiers;
}

bool IsInnerMemberClass(Class& type) {
  const std::optional<InnerClass> entry = EntryFor(type, type);
  return entry && entry->outer != 0 && (entry->access & classfile::kAccStatic) == 0;
}

NativeTable ClassNatives() {
  constexpr std::string_view kClass = jdk::kClass;
  constexpr std::string_view kReflection = "jdk/internal/reflect/Reflection";
  static constexpr NativeEntry kEntries[] = {
      Leaf<IsInstanceOfMirror>(kClass, "isInstance", "(Ljava/lang/Object;)Z"),
      Leaf<IsAssignableFrom>(kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z"),
      Native<CheckedIsAssignableFrom>(kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z"),
      Leaf<TestClass<&Class::is_interface>>(kClass, "isInterface", "()Z", jdk::kOnlyIn17),
      Leaf<TestClass<&Class::is_array>>(kClass, "isArray", "()Z", jdk::kOnlyIn17),
      Leaf<TestClass<&Class::is_primitive>>(kClass, "isPrimitive", "()Z", jdk::kOnlyIn17),
      Leaf<IsHidden>(kClass, "isHidden", "()Z"),
      Leaf<Superclass>(kClass, "getSuperclass", "()Ljava/lang/Class;"),
      Leaf<Modifiers>(kClass, "getModifiers", "()I", jdk::kOnlyIn17),
      Leaf<AccessFlags>(kClass, "getClassAccessFlagsRaw0", "()I", jdk::kOnlyIn25),
      Leaf<FileVersion>(kClass, "getClassFileVersion0", "()I", jdk::kOnlyIn25),
      Leaf<IsPreviewEnabled>("jdk/internal/misc/PreviewFeatures", "isPreviewEnabled", "()Z",
                             jdk::kOnlyIn25),
      Native<InitName>(kClass, "initClassName", "()Ljava/lang/String;"),
      Native<Interfaces>(kClass, "getInterfaces0", "()[Ljava/lang/Class;"),
      Native<Signers>(kClass, "getSigners", "()[Ljava/lang/Object;", jdk::kOnlyIn17),
      Native<SetSigners>(kClass, "setSigners", "([Ljava/lang/Object;)V", jdk::kOnlyIn17),
      Native<PrimitiveClass>(kClass, "getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;"),
      Native<DeclaringClass>(kClass, "getDeclaringClass0", "()Ljava/lang/Class;"),
      Native<SimpleBinaryName>(kClass, "getSimpleBinaryName0", "()Ljava/lang/String;"),
      Native<DeclaredClasses>(kClass, "getDeclaredClasses0", "()[Ljava/lang/Class;"),
      Native<EnclosingMethod>(kClass, "getEnclosingMethod0", "()[Ljava/lang/Object;"),
      Native<PermittedSubclasses>(kClass, "getPermittedSubclasses0", "()[Ljava/lang/Class;"),
      Native<NestHost>(kClass, "getNestHost0", "()Ljava/lang/Class;"),
      Native<NestMembers>(kClass, "getNestMembers0", "()[Ljava/lang/Class;"),
      Leaf<AccessFlags>(kReflection, "getClassAccessFlags", "(Ljava/lang/Class;)I"),
      Native<AreNestMates>(kReflection, "areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z"),
  };
  return kEntries;
}

}  // namespace gangway
