#include "runtime/jdk/natives/reflect/members.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/classfile/byte_reader.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/attributes.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/natives/unsafe/unsupported_module.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

// Field, Method and Constructor each declare these for themselves.
struct MemberBindings {
  jdk::ClassBinding type;
  jdk::FieldBinding<Object*> holder;
  jdk::FieldBinding<int32_t> slot;
  jdk::FieldBinding<int32_t> modifiers;
  jdk::FieldBinding<Object*> signature;
  jdk::FieldBinding<Object*> annotations;
};
// Method and Constructor also have these.
struct ExecutableBindings : MemberBindings {
  jdk::FieldBinding<Object*> parameters;
  jdk::FieldBinding<Object*> exceptions;
  jdk::FieldBinding<Object*> parameter_annotations;
};

constexpr MemberBindings kOfField = {jdk::kField,          jdk::kFieldClass,
                                     jdk::kFieldSlot,      jdk::kFieldModifiers,
                                     jdk::kFieldSignature, jdk::kFieldAnnotations};
constexpr ExecutableBindings kOfMethod = {
    {jdk::kMethod, jdk::kMethodClass, jdk::kMethodSlot, jdk::kMethodModifiers,
     jdk::kMethodSignature, jdk::kMethodAnnotations},
    jdk::kMethodParameters,
    jdk::kMethodExceptions,
    jdk::kMethodParameterAnnotations};
constexpr ExecutableBindings kOfConstructor = {
    {jdk::kConstructor, jdk::kConstructorClass, jdk::kConstructorSlot, jdk::kConstructorModifiers,
     jdk::kConstructorSignature, jdk::kConstructorAnnotations},
    jdk::kConstructorParameters,
    jdk::kConstructorExceptions,
    jdk::kConstructorParameterAnnotations};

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

// Makes a reflected member, and fills in the fields that all three kinds have.
Object* NewMember(JavaThread& thread, const MemberBindings& fields, const Member& member,
                  ptrdiff_t slot) {
  Local object(thread, NewLibraryObject(thread, fields.type));
  if (!object) return nullptr;
  SetField(thread, *object, fields.slot, static_cast<int32_t>(slot));
  SetField(thread, *object, fields.modifiers, member.access);
  Attributes attributes(member);
  bool filled = FillField(thread, object, fields.holder, MirrorOf(thread, *member.holder)) &&
                FillField(thread, object, fields.signature, attributes.NewSignature(thread)) &&
                FillField(thread, object, fields.annotations, attributes.NewAnnotations(thread));
  return filled ? *object : nullptr;
}

// Makes an array of `type`, by applying `reflect` to each of the members that is `wanted`.
template <typename T, typename Predicate>
Object* NewDeclared(JavaThread& thread, Class& holder, std::span<T> members, jdk::ClassBinding type,
                    bool public_only, Predicate wanted, Object* (*reflect)(JavaThread&, T&)) {
  if (!holder.is_array() && !holder.is_primitive() && !LinkClass(thread, holder)) return nullptr;
  std::vector<T*> chosen;
  for (T& member : members) {
    if (wanted(member) && (!public_only || member.Is(classfile::kAccPublic)))
      chosen.push_back(&member);
  }
  return NewArrayFrom(thread, RequireClass(thread, type), chosen.size(),
                      [&](size_t i) { return reflect(thread, *chosen[i]); });
}

Object* DeclaredFields(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.fields.get(), jdk::kField, public_only,
      [&](const Field& field) { return !field.injected && !IsHiddenFromGuest(thread, field); },
      NewReflectedField);
}

Object* DeclaredMethods(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.methods.get(), jdk::kMethod, public_only,
      [](const Method& method) { return !method.name().starts_with('<'); }, NewReflectedMethod);
}

Object* DeclaredConstructors(JavaThread& thread, Handle mirror, bool public_only) {
  Class& type = ClassOfMirror(thread, *mirror);
  return NewDeclared(
      thread, type, type.methods.get(), jdk::kConstructor, public_only,
      [](const Method& method) { return method.is_constructor(); }, NewReflectedMethod);
}

Object* Parameters(JavaThread& thread, Handle self) {
  const Method& method = MethodOfExecutable(thread, *self);
  auto body = Attributes(method).Find("MethodParameters");
  if (!body) return nullptr;
  classfile::ConstantPool pool = method.holder->pool();
  classfile::ByteReader reader(*body);
  return NewArrayFrom(
      thread, RequireClass(thread, jdk::kParameter), reader.U8(), [&](size_t i) -> Object* {
        uint16_t constant = reader.U16();
        int32_t modifiers = reader.U16();
        if (constant != 0 && pool.tag(constant) != classfile::Tag::kUtf8) {
          return Throw(thread, kIllegalArgumentException, "Wrong type at constant pool index");
        }
        Local name(thread, constant == 0 ? nullptr : NewString(thread, pool.Utf8(constant)));
        if (thread.has_exception()) return nullptr;
        return Construct(thread, jdk::kNewParameterNamed, name, modifiers, self,
                         static_cast<int32_t>(i));
      });
}

bool IsRecord(JavaThread& thread, Handle mirror) {
  return Attributes(ClassOfMirror(thread, *mirror)).Find("Record").has_value();
}

Object* RecordComponents(JavaThread& thread, Handle mirror) {
  Class& type = ClassOfMirror(thread, *mirror);
  auto body = Attributes(type).Find("Record");
  if (!body) return nullptr;
  classfile::ByteReader reader(*body);
  return NewArrayFrom(
      thread, RequireClass(thread, jdk::kRecordComponent), reader.U16(), [&](size_t) {
        std::string_view name = type.pool().Utf8(reader.U16());
        std::string_view descriptor = type.pool().Utf8(reader.U16());
        Attributes attributes(type, reader.position());
        // Skips the component's attributes.
        for (int left = reader.U16(); left > 0; --left) {
          reader.U16();
          reader.Skip(reader.U32());
        }
        Method* accessor = type.FindMethod(name, Cat("()", descriptor));
        Local component(thread, NewLibraryObject(thread, jdk::kRecordComponent));
        bool filled =
            component && FillField(thread, component, jdk::kRecordComponentClass, *mirror) &&
            FillField(thread, component, jdk::kRecordComponentName,
                      NewInternedString(thread, name)) &&
            FillField(thread, component, jdk::kRecordComponentType,
                      MirrorOfType(thread, type, descriptor)) &&
            FillField(thread, component, jdk::kRecordComponentSignature,
                      attributes.NewSignature(thread)) &&
            FillField(thread, component, jdk::kRecordComponentAnnotations,
                      attributes.NewAnnotations(thread)) &&
            FillField(thread, component, jdk::kRecordComponentTypeAnnotations,
                      attributes.NewTypeAnnotations(thread)) &&
            (accessor == nullptr || FillField(thread, component, jdk::kRecordComponentAccessor,
                                              NewReflectedMethod(thread, *accessor)));
        return filled ? *component : nullptr;
      });
}

}  // namespace

Method& MethodOfExecutable(JavaThread& thread, Object* executable) {
  const NoSafepointScope no_safepoint(thread);
  return Is(thread.ClassOf(executable), jdk::kMethod) ? MethodOfReflected(thread, executable)
                                                      : ConstructorOfReflected(thread, executable);
}

Object* NewReflectedMethod(JavaThread& thread, Method& method) {
  const Class& holder = *method.holder;
  Attributes attributes(method);
  const ExecutableBindings& fields = method.is_constructor() ? kOfConstructor : kOfMethod;
  Local object(thread, NewMember(thread, fields, method, &method - holder.methods.begin()));
  bool filled = object &&
                FillField(thread, object, fields.parameters, NewParameterTypes(thread, method)) &&
                FillField(thread, object, fields.exceptions, NewExceptionTypes(thread, method)) &&
                FillField(thread, object, fields.parameter_annotations,
                          attributes.NewBytes(thread, "RuntimeVisibleParameterAnnotations"));
  if (filled && !method.is_constructor()) {
    filled =
        FillField(thread, object, jdk::kMethodName, NewInternedString(thread, method.name())) &&
        FillField(thread, object, jdk::kMethodReturnType,
                  MirrorOfType(thread, holder, classfile::ReturnDescriptor(method.descriptor()))) &&
        FillField(thread, object, jdk::kMethodAnnotationDefault,
                  attributes.NewBytes(thread, "AnnotationDefault"));
  }
  return filled ? *object : nullptr;
}

Object* NewReflectedField(JavaThread& thread, Field& field) {
  Class& holder = *field.holder;
  Local object(thread, NewMember(thread, kOfField, field, &field - holder.fields.begin()));
  if (!object ||
      !FillField(thread, object, jdk::kFieldName, NewInternedString(thread, field.name())) ||
      !FillField(thread, object, jdk::kFieldType, MirrorOfType(thread, holder, field.descriptor())))
    return nullptr;
  SetField(thread, *object, jdk::kFieldTrustedFinal, IsTrustedFinal(field));
  return *object;
}

bool IsTrustedFinal(const Field& field) {
  Class& holder = *field.holder;
  return field.Is(classfile::kAccFinal) &&
         (field.is_static() || holder.Has(Class::kHidden) ||
          (Is(*holder.super, jdk::kRecord) && Attributes(holder).Find("Record")));
}

NativeTable MemberNatives() {
  constexpr std::string_view kClass = jdk::kClass;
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
