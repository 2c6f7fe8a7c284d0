// Verification types (JVMS 4.10.1.2), and the frames that are made of them. A type is one word,
// which holds a kind, a number of array dimensions and an id, so equal types have equal bits.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_

#include <cstdint>
#include <vector>

#include "runtime/classfile/descriptor.h"

namespace gangway::verifier {

class Type {
 public:
  enum Kind : uint8_t {
    kTop,  // A slot that holds nothing usable.
    kInt,
    kFloat,
    kLong,
    kDouble,
    // The slot above a long or a double on the stack. Among the locals, that slot holds kTop.
    kSecondHalf,
    kReturnAddress,  // id() is the number of the subroutine call that it returns from.
    kUninitializedThis,
    kUninitialized,  // id() is the bci of the `new` that made the object.
    kNull,
    // A class or an array. For an array of primitives, id() is the BasicType of the elements.
    // Otherwise it is the number that the Context has given to the class's name.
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
  // The type of a value whose descriptor is this letter. All that are narrower than an int are
  // kInt.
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
  // Set in a constructor until it has called another constructor on `this`.
  bool this_uninitialized = false;
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_H_
