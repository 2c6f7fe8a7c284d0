// The comparison that a conditional branch of the bytecode makes.
#ifndef GANGWAY_INTERP_TRANSLATE_CONDITION_H_
#define GANGWAY_INTERP_TRANSLATE_CONDITION_H_

#include <cstdint>

#include "runtime/classfile/bytecodes.h"

namespace gangway::interp {

enum class Condition : uint8_t { kEq, kNe, kLt, kGe, kGt, kLe };

// For the bytecodes that compare an int with zero or with another int.
constexpr Condition ConditionOf(classfile::Bytecode branch) {
  using enum classfile::Bytecode;
  switch (branch) {
      // clang-format off
    case kIfeq: case kIfIcmpeq: return Condition::kEq;
    case kIfne: case kIfIcmpne: return Condition::kNe;
    case kIflt: case kIfIcmplt: return Condition::kLt;
    case kIfge: case kIfIcmpge: return Condition::kGe;
    case kIfgt: case kIfIcmpgt: return Condition::kGt;
    default:                    return Condition::kLe;
      // clang-format on
  }
}

// The condition that says the same with its operands exchanged.
constexpr Condition Mirrored(Condition condition) {
  using enum Condition;
  switch (condition) {
      // clang-format off
    case kLt: return kGt;
    case kGe: return kLe;
    case kGt: return kLt;
    case kLe: return kGe;
    default:  return condition;
      // clang-format on
  }
}

constexpr bool Holds(Condition condition, int64_t left, int64_t right) {
  using enum Condition;
  switch (condition) {
      // clang-format off
    case kEq: return left == right;
    case kNe: return left != right;
    case kLt: return left < right;
    case kGe: return left >= right;
    case kGt: return left > right;
    default:  return left <= right;
      // clang-format on
  }
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_CONDITION_H_
