#include "runtime/jdk/boxing.h"

#include <array>

#include "runtime/jdk/bindings/access.h"

namespace gangway {

const Boxing& BoxingOf(BasicType type) {
  static constexpr Boxing kFromBoolean[] = {
      {jdk::kBoolean, jdk::kBooleanValue.id, jdk::kBooleanValueOf, jdk::kBooleanUnbox,
       jdk::kBoolean, jdk::kBooleanUnbox},
      {jdk::kByte, jdk::kByteValue.id, jdk::kByteValueOf, jdk::kByteUnbox, jdk::kNumber,
       jdk::kNumberToByte},
      {jdk::kCharacter, jdk::kCharacterValue.id, jdk::kCharacterValueOf, jdk::kCharacterUnbox,
       jdk::kCharacter, jdk::kCharacterUnbox},
      {jdk::kShort, jdk::kShortValue.id, jdk::kShortValueOf, jdk::kShortUnbox, jdk::kNumber,
       jdk::kNumberToShort},
      {jdk::kInteger, jdk::kIntegerValue.id, jdk::kIntegerValueOf, jdk::kIntegerUnbox, jdk::kNumber,
       jdk::kNumberToInteger},
      {jdk::kLong, jdk::kLongValue.id, jdk::kLongValueOf, jdk::kLongUnbox, jdk::kNumber,
       jdk::kNumberToLong},
      {jdk::kFloat, jdk::kFloatValue.id, jdk::kFloatValueOf, jdk::kFloatUnbox, jdk::kNumber,
       jdk::kNumberToFloat},
      {jdk::kDouble, jdk::kDoubleValue.id, jdk::kDoubleValueOf, jdk::kDoubleUnbox, jdk::kNumber,
       jdk::kNumberToDouble},
  };
  const Boxing& boxing =
      kFromBoolean[static_cast<size_t>(type) - static_cast<size_t>(BasicType::kBoolean)];
  GW_ASSERT(classfile::TypeBoxedBy(boxing.box) == type);
  return boxing;
}

Object* Box(JavaThread& thread, BasicType type, Slot value) {
  if (type == BasicType::kVoid) return nullptr;
  if (type == BasicType::kReference) return value.reference;
  Method* value_of = RequireMethod(thread, BoxingOf(type).value_of);
  if (value_of == nullptr) return nullptr;
  std::array<Slot, 2> arguments = {value};
  return Invoke(thread, *value_of, std::span(arguments).first(value_of->argument_slots)).reference;
}

BasicType Unbox(JavaThread& thread, Object* object, Slot& value) {
  if (object == nullptr) return BasicType::kReference;
  const BasicType boxed = classfile::TypeBoxedBy(thread.ClassOf(object).name());
  if (boxed != BasicType::kReference)
    value = GetValue(thread, object, jdk::WordOf(thread, BoxingOf(boxed).value), boxed);
  return boxed;
}

}  // namespace gangway
