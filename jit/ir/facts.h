// What is known of a value without running the code.

#ifndef GANGWAY_JIT_IR_FACTS_H_
#define GANGWAY_JIT_IR_FACTS_H_

#include <algorithm>
#include <cstdint>

#include "runtime/object/class.h"

namespace gangway::jit {

struct Facts {
  static Facts Between(int64_t least, int64_t most) {
    if (least < INT32_MIN || most > INT32_MAX) return {};
    return {.least = static_cast<int32_t>(least), .most = static_cast<int32_t>(most)};
  }
  static Facts NonNull() { return {.is_non_null = true}; }
  // For a value that may also be null.
  static Facts InstanceOf(Class& type) {
    const bool is_exact =
        type.is_array() ? type.component->is_primitive() : type.Is(classfile::kAccFinal);
    return {.type = &type, .is_exact = is_exact};
  }
  static Facts ObjectOf(Class& type) {
    return {.type = &type, .is_exact = true, .is_non_null = true};
  }

  // What is known if both hold.
  Facts And(const Facts& other) const {
    const bool is_better = other.type != nullptr && !is_exact &&
                           (type == nullptr || other.is_exact || type->is_interface() ||
                            other.type->IsSubtypeOf(*type));
    return {.type = is_better ? other.type : type,
            .least = std::max(least, other.least),
            .most = std::min(most, other.most),
            .is_exact = is_better ? other.is_exact : is_exact,
            .is_non_null = is_non_null || other.is_non_null};
  }

  // What is known if either holds.
  Facts Or(const Facts& other) const {
    return {.type = type == other.type ? type : nullptr,
            .least = std::min(least, other.least),
            .most = std::max(most, other.most),
            .is_exact = type == other.type && is_exact && other.is_exact,
            .is_non_null = is_non_null && other.is_non_null};
  }

  // Unless a reference is null, it is an instance of this. It is something that the code has tested
  // or made, and never a declared type, which the verifier does not enforce for interfaces.
  Class* type = nullptr;
  // The bounds of an int, or of an array's length.
  int32_t least = INT32_MIN;
  int32_t most = INT32_MAX;
  bool is_exact = false;  // It is no instance of a subclass.
  bool is_non_null = false;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_FACTS_H_
