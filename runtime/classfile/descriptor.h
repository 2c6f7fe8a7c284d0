// Reads and checks the names and descriptors of class files (JVMS 4.2 and 4.3). Only the IsValid
// functions take text that may be ill-formed.
#ifndef GANGWAY_RUNTIME_CLASSFILE_DESCRIPTOR_H_
#define GANGWAY_RUNTIME_CLASSFILE_DESCRIPTOR_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gangway::classfile {

enum class BasicType : uint8_t {
  kVoid,
  kBoolean,
  kByte,
  kChar,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kReference,
};

inline constexpr size_t kMaxArrayDimensions = 255;

// The type of a descriptor that begins with this character.
constexpr BasicType TypeOf(char first) {
  switch (first) {
    case 'V':
      return BasicType::kVoid;
    case 'Z':
      return BasicType::kBoolean;
    case 'B':
      return BasicType::kByte;
    case 'C':
      return BasicType::kChar;
    case 'S':
      return BasicType::kShort;
    case 'I':
      return BasicType::kInt;
    case 'J':
      return BasicType::kLong;
    case 'F':
      return BasicType::kFloat;
    case 'D':
      return BasicType::kDouble;
    default:
      return BasicType::kReference;
  }
}

// The inverse of TypeOf, with 'L' for a reference.
constexpr char DescriptorOf(BasicType type) { return "VZBCSIJFDL"[static_cast<int>(type)]; }

// "int", "void" and so on; "reference" for a reference.
std::string_view KeywordOf(BasicType type);

// "java/lang/Integer" for kInt, and so on. `type` is no reference.
std::string_view BoxOf(BasicType type);
// The primitive type that this class boxes, or kReference if it is not one of the eight boxes.
BasicType TypeBoxedBy(std::string_view class_name);

// Whether an identity or widening conversion (JLS 5.1.2) leads to the primitive type `to`.
constexpr bool Widens(BasicType from, BasicType to) {
  using enum BasicType;
  if (from == to) return true;
  return from > kBoolean && from < to && (to >= kInt || (from == kByte && to == kShort));
}

// How many local variables or stack slots a value of this type takes in bytecode.
constexpr int SlotCount(BasicType type) {
  if (type == BasicType::kVoid) return 0;
  return type == BasicType::kLong || type == BasicType::kDouble ? 2 : 1;
}

// The descriptors of a method's parameters, for a range-based for.
class Parameters {
 public:
  struct End {};

  class Iterator {
   public:
    constexpr explicit Iterator(const char* at) : at_(at), next_(Skip(at)) {}

    constexpr std::string_view operator*() const { return {at_, static_cast<size_t>(next_ - at_)}; }
    constexpr Iterator& operator++() { return *this = Iterator(next_); }
    constexpr bool operator==(End) const { return *at_ == ')'; }

   private:
    static constexpr const char* Skip(const char* at) {
      while (*at == '[') ++at;
      if (*at == 'L') {
        while (*at != ';') ++at;
      }
      return at + 1;
    }

    const char* at_;
    const char* next_;
  };

  constexpr explicit Parameters(std::string_view method_descriptor)
      : first_(&method_descriptor[1]) {}

  constexpr Iterator begin() const { return Iterator(first_); }
  constexpr End end() const { return {}; }

 private:
  const char* first_;
};

std::string_view ReturnDescriptor(std::string_view method_descriptor);
// These two do not count the receiver.
int ParameterCount(std::string_view method_descriptor);
constexpr int ParameterSlots(std::string_view method_descriptor) {
  int slots = 0;
  for (const std::string_view parameter : Parameters(method_descriptor)) {
    slots += SlotCount(TypeOf(parameter[0]));
  }
  return slots;
}

// "[I" gives "int[]", and "Ljava/lang/String;" gives "java.lang.String".
std::string JavaTypeName(std::string_view field_descriptor);
// These two convert between "java/lang/String", the internal name, and "java.lang.String".
std::string BinaryName(std::string_view internal_name);
std::string InternalName(std::string_view binary_name);

// The grammar of JVMS 4.2 and 4.3. A class name is in internal form, and may be an array's.
bool IsValidClassName(std::string_view name);
bool IsValidFieldName(std::string_view name);
bool IsValidMethodName(std::string_view name);
bool IsValidFieldDescriptor(std::string_view descriptor);
bool IsValidMethodDescriptor(std::string_view descriptor);

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_DESCRIPTOR_H_
