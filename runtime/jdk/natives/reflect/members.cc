#include "runtime/jdk/natives/reflect/members.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/attributes.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

constexpr std::string_view kMethod = "java/lang/reflect/Method";
constexpr std::string_view kConstructor = "java/lang/reflect/Constructor";
constexpr std::string_view kField = "java/lang/reflect/Field";

Object* MirrorOfType(JavaThread& thread, const Class& from, std::string_view descriptor) {
  return MirrorOrNull(thread, RequireType(thread, *from.loader, descriptor));
}

Object* NewParameterTypes(JavaThread& thread, const Method& method) {
  auto next = classfile::Parameters(method.descriptor()).begin();
  return NewArrayFrom(thread, thread.universe().class_class,
                      classfile::ParameterCount(method.descriptor()), [&](size_t) {
                        std::string_view descriptor = *next;
                        ++next;
                        return MirrorOfType(thread, *method.holder, descriptor);
                      });
}

Object* NewExceptionTypes(JavaThread& thread, const Method& method) {
  std::vector<uint16_t> constants = Attributes(method).Constants("Exceptions");
  return NewArrayFrom(thread, thread.universe().class_class, constants.size(), [&](size_t i) {
    return MirrorOrNull(thread, ResolveClass(thread, *method.holder, constants[i]));
  });
}

// With the fields that the three kinds of reflected member share.
Object* NewMember(JavaThread& thread, std::string_view type, const Member& member, ptrdiff_t slot) {
  Local object(thread, NewLibraryObject(thread, type));
  if (!object) return nullptr;
  SetField<int32_t>(thread, *object, "slot", static_cast<int32_t>(slot));
  SetField<int32_t>(thread, *object, "modifiers", member.access);
  Attributes attributes(member);
  bool filled = FillField(thread, object, "clazz", MirrorOf(thread, *member.holder)) &&
                FillField(thread, object, "signature", attributes.NewSignature(thread)) &&
                FillField(thread, object, "annotations", attributes.NewAnnotations(thread)) &&
                (type == kConstructor ||
                 FillField(thread, object, "name", NewInternedString(thread, member.name())));
  return filled ? *object : nullptr;
}

template <typename T, typename Predicate>
Object* NewDeclared(JavaThread& thread, Class& holder, std::span<T> members, std::string_view type,
                    bool public_only, Predicate wanted, Object* (*reflect)(JavaThread&, T&)) {
  if (!holder.is_array() && !holder.is_primitive() && !LinkClass(thread, holder)) return nullptr;
  std::vector<T*> chosen;
  for (T& member : members) {
    if (wanted(member) && (!public_only || member.Is(classfile::kAccPublic)))
      chosen.push_back(&member);
  }
  return NewArrayFrom(thread, RequireBootClass(thread, type), chosen.size(),
                      [&](size_t i) { return reflect(thread, *chosen[i]); });
}

Object* DeclaredFields(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.fields.get(), kField, public_only,
      [](const Field& field) { return !field.injected; }, NewReflectedField);
}

Object* DeclaredMethods(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.methods.get(), kMethod, public_only,
      [](const Method& method) { return !method.name().starts_with('<'); }, NewReflectedMethod);
}

Object* DeclaredConstructors(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.methods.get(), kConstructor, public_only,
      [](const Method& method) { return method.is_constructor(); }, NewReflectedMethod);
}

Object* Parameters(JavaThread& thread, Handle self) {
  constexpr std::string_view kParameter = "java/lang/reflect/Parameter";
  const Method& method = MethodOfExecutable(thread, *self);
  auto body = Attributes(method).Find("MethodParameters");
  if (!body) return nullptr;
  classfile::ConstantPool pool = method.holder->pool();
  classfile::ByteReader reader(*body);
  return NewArrayFrom(
      thread, RequireBootClass(thread, kParameter), reader.U8(), [&](size_t i) -> Object* {
        uint16_t constant = reader.U16();
        int32_t modifiers = reader.U16();
        if (constant != 0 && pool.tag(constant) != classfile::Tag::kUtf8) {
          return Throw(thread, kIllegalArgumentException, "Wrong type at constant pool index");
        }
        Local name(thread, constant == 0 ? nullptr : NewString(thread, pool.Utf8(constant)));
        if (thread.has_exception()) return nullptr;
        return Construct(thread, kParameter,
                         "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V", name, modifiers,
                         self, static_cast<int32_t>(i));
      });
}

bool IsRecord(JavaThread& thread, Handle mirror) {
  return Attributes(ClassOfMirror(thread, *mirror)).Find("Record").has_value();
}

Object* RecordComponents(JavaThread& thread, Handle mirror) {
  constexpr std::string_view kComponent = "java/lang/reflect/RecordComponent";
  Class& type = ClassOfMirror(thread, *mirror);
  auto body = Attributes(type).Find("Record");
  if (!body) return nullptr;
  classfile::ByteReader reader(*body);
  return NewArrayFrom(thread, RequireBootClass(thread, kComponent), reader.U16(), [&](size_t) {
    std::string_view name = type.pool().Utf8(reader.U16());
    std::string_view descriptor = type.pool().Utf8(reader.U16());
    Attributes attributes(type, reader.position());
    for (int left = reader.U16(); left > 0; --left) {
      reader.U16();
      reader.Skip(reader.U32());
    }
    Method* accessor = type.FindMethod(name, Cat("()", descriptor));
    Local component(thread, NewLibraryObject(thread, kComponent));
    bool filled =
        component && FillField(thread, component, "clazz", *mirror) &&
        FillField(thread, component, "name", NewInternedString(thread, name)) &&
        FillField(thread, component, "type", MirrorOfType(thread, type, descriptor)) &&
        FillField(thread, component, "signature", attributes.NewSignature(thread)) &&
        FillField(thread, component, "annotations", attributes.NewAnnotations(thread)) &&
        FillField(thread, component, "typeAnnotations", attributes.NewTypeAnnotations(thread)) &&
        (accessor == nullptr ||
         FillField(thread, component, "accessor", NewReflectedMethod(thread, *accessor)));
    return filled ? *component : nullptr;
  });
}

template <typename T>
T& MemberAt(JavaThread& thread, Object* reflected, const RelSpan<T> Class::* members) {
  const Class& holder = ClassOfMirror(thread, GetField<Object*>(thread, reflected, "clazz"));
  return (holder.*members)[GetField<int32_t>(thread, reflected, "slot")];
}

}  // namespace

Method& MethodOfExecutable(JavaThread& thread, Object* executable) {
  return MemberAt(thread, executable, &Class::methods);
}

Field& FieldOfReflected(JavaThread& thread, Object* field) {
  return MemberAt(thread, field, &Class::fields);
}

Object* NewReflectedMethod(JavaThread& thread, Method& method) {
  const Class& holder = *method.holder;
  Attributes attributes(method);
  Local object(thread, NewMember(thread, method.is_constructor() ? kConstructor : kMethod, method,
                                 &method - holder.methods.begin()));
  bool filled = object &&
                FillField(thread, object, "parameterTypes", NewParameterTypes(thread, method)) &&
                FillField(thread, object, "exceptionTypes", NewExceptionTypes(thread, method)) &&
                FillField(thread, object, "parameterAnnotations",
                          attributes.NewBytes(thread, "RuntimeVisibleParameterAnnotations"));
  if (filled && !method.is_constructor()) {
    filled =
        FillField(thread, object, "returnType",
                  MirrorOfType(thread, holder, classfile::ReturnDescriptor(method.descriptor()))) &&
        FillField(thread, object, "annotationDefault",
                  attributes.NewBytes(thread, "AnnotationDefault"));
  }
  return filled ? *object : nullptr;
}

Object* NewReflectedField(JavaThread& thread, Field& field) {
  Class& holder = *field.holder;
  Local object(thread, NewMember(thread, kField, field, &field - holder.fields.begin()));
  if (!object ||
      !FillField(thread, object, "type", MirrorOfType(thread, holder, field.descriptor())))
    return nullptr;
  SetField<bool>(thread, *object, "trustedFinal", IsTrustedFinal(field));
  return *object;
}

bool IsTrustedFinal(const Field& field) {
  Class& holder = *field.holder;
  return field.Is(classfile::kAccFinal) &&
         (field.is_static() || holder.Has(Class::kHidden) ||
          (holder.super->name() == "java/lang/Record" && Attributes(holder).Find("Record")));
}

NativeTable MemberNatives() {
  constexpr std::string_view kClass = "java/lang/Class";
  static constexpr NativeEntry kEntries[] = {
      Native<DeclaredFields>(kClass, "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;"),
      Native<DeclaredMethods>(kClass, "getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;"),
      Native<DeclaredConstructors>(kClass, "getDeclaredConstructors0",
                                   "(Z)[Ljava/lang/reflect/Constructor;"),
      Native<IsRecord>(kClass, "isRecord0", "()Z"),
      Native<RecordComponents>(kClass, "getRecordComponents0",
                               "()[Ljava/lang/reflect/RecordComponent;"),
      Native<Parameters>("java/lang/reflect/Executable", "getParameters0",
                         "()[Ljava/lang/reflect/Parameter;"),
  };
  return kEntries;
}

}  // namespace gangway
