#include "runtime/jdk/boxing.h"

#include <array>

#include "runtime/jdk/bindings/access.h"

namespace gangway {
namespace {

struct BoxClass {
  jdk::AnyMethodBinding value_of;
  jdk::RowId value;
};

const BoxClass& BoxClassOf(BasicType type) {
  static constexpr BoxClass kFromBoolean[] = {
      {jdk::kBooleanValueOf, jdk::kBooleanValue.id},
      {jdk::kByteValueOf, jdk::kByteValue.id},
      {jdk::kCharacterValueOf, jdk::kCharacterValue.id},
      {jdk::kShortValueOf, jdk::kShortValue.id},
      {jdk::kIntegerValueOf, jdk::kIntegerValue.id},
      {jdk::kLongValueOf, jdk::kLongValue.id},
      {jdk::kFloatValueOf, jdk::kFloatValue.id},
      {jdk::kDoubleValueOf, jdk::kDoubleValue.id},
  };
  const BoxClass& box =
      kFromBoolean[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
  GW_ASSERT(classfile::TypeOf(jdk::RowOf(box.value).descriptor[0]) == type);
  return box;
}

}  // namespace

Object* Box(JavaThread& thread, BasicType type, Slot value) {
  if (type == BasicType::kVoid) return nullptr;
  if (type == BasicType::kReference) return value.reference;
  Method* value_of = RequireMethod(thread, BoxClassOf(type).value_of);
  if (value_of == nullptr) return nullptr;
  std::array<Slot, 2> arguments = {value};
  return Invoke(thread, *value_of, std::span(arguments).first(value_of->argument_slots)).reference;
}

BasicType Unbox(JavaThread& thread, Object* object, Slot& value) {
  if (object == nullptr) return BasicType::kReference;
  const BasicType boxed = classfile::TypeBoxedBy(thread.ClassOf(object).name());
  if (boxed != BasicType::kReference)
    value = GetValue(thread, object, jdk::WordOf(thread, BoxClassOf(boxed).value), boxed);
  return boxed;
}

}  // namespace gangway
