// The natives of java.lang.reflect.Array, which make arrays and access their elements by a type
// that is known only at run time.
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "runtime/jdk/boxing.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/reflect/widening.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

constexpr std::string_view kArray = "java/lang/reflect/Array";

// Each of these three gives the class of the elements, or throws.
Class* CheckArray(JavaThread& thread, Handle array) {
  if (!array) return Throw(thread, kNullPointerException);
  const Class& type = thread.ClassOf(*array);
  if (!type.is_array()) return Throw(thread, kIllegalArgumentException, "Argument is not an array");
  return type.component;
}

Class* CheckElement(JavaThread& thread, Handle array, int32_t index) {
  Class* element = CheckArray(thread, array);
  if (element != nullptr && (index < 0 || index >= array->length()))
    return Throw(thread, kArrayIndexOutOfBoundsException);
  return element;
}

// An array of references is refused even if the index is out of bounds too.
Class* CheckPrimitiveElement(JavaThread& thread, Handle array, int32_t index) {
  const Class* element = CheckArray(thread, array);
  if (element == nullptr) return nullptr;
  if (!element->is_primitive())
    return Throw(thread, kIllegalArgumentException, "Argument is not an array of primitive type");
  return CheckElement(thread, array, index);
}

size_t OffsetOfElement(JavaThread& thread, Handle array, int32_t index) {
  return gc::kArrayDataOffset +
         (static_cast<size_t>(index) << thread.ClassOf(*array).shape.element_shift);
}

bool Convert(JavaThread& thread, BasicType from, BasicType to, Slot& value) {
  if (from == BasicType::kReference || to == BasicType::kReference || !Widen(from, to, value)) {
    return Throw(thread, kIllegalArgumentException, "argument type mismatch");
  }
  return true;
}

int32_t Length(JavaThread& thread, Handle array) {
  return CheckArray(thread, array) == nullptr ? 0 : array->length();
}

Object* Get(JavaThread& thread, Handle array, int32_t index) {
  const Class* element = CheckElement(thread, array, index);
  if (element == nullptr) return nullptr;
  return Box(thread, element->type,
             GetValue(thread, *array, OffsetOfElement(thread, array, index), element->type));
}

template <typename T, BasicType kType>
T GetPrimitive(JavaThread& thread, Handle array, int32_t index) {
  const Class* element = CheckPrimitiveElement(thread, array, index);
  if (element == nullptr) return {};
  Slot value = GetValue(thread, *array, OffsetOfElement(thread, array, index), element->type);
  return Convert(thread, element->type, kType, value) ? value.As<T>() : T{};
}

void Store(JavaThread& thread, Handle array, int32_t index, BasicType type, Slot value) {
  const Class* element = CheckPrimitiveElement(thread, array, index);
  if (element != nullptr && Convert(thread, type, element->type, value)) {
    SetValue(thread, *array, OffsetOfElement(thread, array, index), element->type, value);
  }
}

template <typename T, BasicType kType>
void SetPrimitive(JavaThread& thread, Handle array, int32_t index, T value) {
  Store(thread, array, index, kType, Slot::Of(value));
}

void Set(JavaThread& thread, Handle array, int32_t index, Handle value) {
  const Class* element = CheckArray(thread, array);
  if (element == nullptr) return;
  if (!element->is_primitive()) {
    if (CheckElement(thread, array, index) == nullptr) return;
    if (value && !thread.ClassOf(*value).IsSubtypeOf(*element)) {
      Throw(thread, kIllegalArgumentException, "array element type mismatch");
    } else {
      SetElement(thread, *array, index, *value);
    }
  } else if (!value) {
    Throw(thread, kIllegalArgumentException);
  } else {
    Slot unboxed{};
    BasicType type = Unbox(thread, *value, unboxed);
    Store(thread, array, index, type, unboxed);
  }
}

// Checks the lengths, and gives the class of an array with that many dimensions more than
// `element`.
Class* ArrayClassFor(JavaThread& thread, Handle element, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) {
    if (length < 0) return Throw(thread, kNegativeArraySizeException, Cat(length));
  }
  size_t count = lengths.size();
  Class* type = &ClassOfMirror(thread, *element);
  size_t existing = type->is_array() ? type->name().find_first_not_of('[') : 0;
  if (type->type == BasicType::kVoid || existing + count > classfile::kMaxArrayDimensions) {
    return Throw(thread, kIllegalArgumentException);
  }
  for (; type != nullptr && count > 0; --count) type = ArrayClassOf(thread, *type);
  return type;
}

// A leaf, since Arrays.copyOf and toArray come here often. It declines unless the array's class
// exists, and the thread's allocation buffer has room.
std::optional<Object*> TryNew(JavaThread& thread, Object* element, int32_t length) {
  const Class* type =
      element == nullptr ? nullptr : ClassOfMirror(thread, element).array_class.get();
  Object* array = type == nullptr ? nullptr : TryNewArray(thread, *type, length);
  return array == nullptr ? std::nullopt : std::optional(array);
}

Object* New(JavaThread& thread, Handle element, int32_t length) {
  if (!element) return Throw(thread, kNullPointerException);
  const Class* type = ArrayClassFor(thread, element, {&length, 1});
  return type == nullptr ? nullptr : NewArray(thread, *type, length);
}

Object* NewMulti(JavaThread& thread, Handle element, Handle dimensions) {
  if (!element || !dimensions) return Throw(thread, kNullPointerException);
  if (dimensions->length() == 0 ||
      static_cast<size_t>(dimensions->length()) > classfile::kMaxArrayDimensions) {
    return Throw(thread, kIllegalArgumentException);
  }
  std::vector<int32_t> lengths(dimensions->elements<int32_t>(),
                               dimensions->elements<int32_t>() + dimensions->length());
  const Class* type = ArrayClassFor(thread, element, lengths);
  return type == nullptr ? nullptr : NewMultiArray(thread, *type, lengths);
}

#define GW_ELEMENT(Name, T, D)                                                                 \
  Native<GetPrimitive<T, BasicType::k##Name>>(kArray, "get" #Name, "(Ljava/lang/Object;I)" D), \
      Native<SetPrimitive<T, BasicType::k##Name>>(kArray, "set" #Name,                         \
                                                  "(Ljava/lang/Object;I" D ")V")

}  // namespace

NativeTable ArrayNatives() {
  static constexpr NativeEntry kEntries[] = {
      Native<Length>(kArray, "getLength", "(Ljava/lang/Object;)I"),
      Native<Get>(kArray, "get", "(Ljava/lang/Object;I)Ljava/lang/Object;"),
      Native<Set>(kArray, "set", "(Ljava/lang/Object;ILjava/lang/Object;)V"),
      GW_ELEMENT(Boolean, bool, "Z"),
      GW_ELEMENT(Byte, int8_t, "B"),
      GW_ELEMENT(Char, char16_t, "C"),
      GW_ELEMENT(Short, int16_t, "S"),
      GW_ELEMENT(Int, int32_t, "I"),
      GW_ELEMENT(Long, int64_t, "J"),
      GW_ELEMENT(Float, float, "F"),
      GW_ELEMENT(Double, double, "D"),
      Leaf<TryNew>(kArray, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"),
      Native<New>(kArray, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"),
      Native<NewMulti>(kArray, "multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;"),
  };
  return kEntries;
}

}  // namespace gangway
