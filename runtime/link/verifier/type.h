// Verification types (JVMS 4.10.1.2), and the frames made of them.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_

#include <cstdint>
#include <vector>

#include "runtime/classfile/descriptor.h"

namespace gangway::verifier {

class Type {
 public:
  enum Kind : uint8_t {
    kTop,
    kInt,
    kFloat,
    kLong,
    kDouble,
    // Above a long or double on the stack. Among the locals that place holds kTop.
    kSecondHalf,
    kReturnAddress,  // id() is the subroutine call that it returns from.
    kUninitializedThis,
    kUninitialized,  // id() is the place of its `new`.
    kNull,
    // id() is the BasicType of a primitive array's elements, or else a class's number.
    kObject,
  };
  static constexpr uint32_t kFirstClassId = static_cast<uint32_t>(classfile::BasicType::kReference);
  static constexpr uint32_t kIdLimit = 1 << 20;

  constexpr Type(Kind kind = kTop, uint32_t id = 0,  // NOLINT(google-explicit-constructor)
                 uint32_t dimensions = 0)
      : bits_(id << 12 | dimensions << 4 | kind) {}
  static constexpr Type ArrayOf(classfile::BasicType element, uint32_t dimensions = 1) {
    return {kObject, static_cast<uint32_t>(element), dimensions};
  }
  // From a descriptor's letter.
  static constexpr Type Primitive(char letter) {
    if (letter == 'J') return kLong;
    if (letter == 'D') return kDouble;
    return letter == 'F' ? kFloat : kInt;
  }

  constexpr bool operator==(const Type&) const = default;
  Kind kind() const { return static_cast<Kind>(bits_ & 15); }
  uint32_t dimensions() const { return bits_ >> 4 & 255; }
  uint32_t id() const { return bits_ >> 12; }

  bool is_wide() const { return kind() == kLong || kind() == kDouble; }
  bool is_reference() const { return kind() >= kUninitializedThis; }
  bool is_initialized_reference() const { return kind() >= kNull; }
  bool is_array() const { return dimensions() != 0; }
  // How many dimensions can be taken off with a reference left.
  uint32_t reference_dimensions() const { return dimensions() - (id() < kFirstClassId ? 1 : 0); }
  Type WithDimensions(uint32_t count) const { return {kObject, id(), count}; }

 private:
  uint32_t bits_;
};

struct Frame {
  Type local(size_t index) const { return index < locals.size() ? locals[index] : Type(); }

  std::vector<Type> locals;  // Those beyond the end are kTop.
  std::vector<Type> stack;
  // In a constructor that has not yet called another.
  bool this_uninitialized = false;
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_
