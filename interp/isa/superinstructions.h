// A superinstruction is a sequence of up to four instructions that one handler executes. That saves
// the dispatches between them, and lets a step take the previous result from a machine register
// instead of from the frame, which is called forwarding.
//
// Only the handler of the first instruction is changed. The others stay in the code as they are,
// and every step still writes its result to the frame. So a jump into the middle of a
// superinstruction, or an exception or a slow path there, needs no special care.
//
// tools/superinstructions chooses the list, and the encoder decides where to use each. Both go by
// the cost model in this file.
#ifndef GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_
#define GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "interp/isa/instruction.h"

namespace gangway::interp {

// Bits of a set of an instruction's register operands.
enum RegisterBit : uint8_t { kRegisterA = 1, kRegisterB = 2, kRegisterC = 4 };

// The operands by which an instruction reads `written`, the register of the latest result.
constexpr int ForwardableOperands(Op op, const Instruction& instruction, Reg written) {
  const auto& uses = InfoOf(op).registers;
  return (uses[0].is_read() && instruction.a == written ? kRegisterA : 0) |
         (uses[1].is_read() && instruction.b == written ? kRegisterB : 0) |
         (uses[2].is_read() && instruction.c == written ? kRegisterC : 0);
}

struct Step {
  Op op = Op::kNone;
  uint8_t forwarded = 0;  // The operands that are taken from the latest result.
};

// The unused steps at its end are Op::kNone.
using Superinstruction = std::array<Step, 4>;

constexpr size_t LengthOf(const Superinstruction& steps) {
  size_t length = 0;
  while (length < steps.size() && steps[length].op != Op::kNone) ++length;
  return length;
}

// The cost model. Its unit is the reading of one operand from the frame, and it counts only what
// superinstructions can change. An instruction on its own costs one dispatch.
inline constexpr int kDispatchCost = 3;

constexpr int CostOf(const Superinstruction& steps) {
  int cost = kDispatchCost;
  for (const Step& step : steps) cost -= std::popcount(step.forwarded);
  return cost;
}

inline constexpr auto kSuperinstructions = [] {
  using enum Op;
  return std::to_array<Superinstruction>({
#include "interp/isa/superinstructions.inc"
  });
}();

// The handlers for one collector: one for each op, and then one for each superinstruction.
class HandlerTable {
 public:
  static constexpr size_t kSize = kOpCount + kSuperinstructions.size();

  // What the handler at this index of the table executes.
  static constexpr Superinstruction StepsAt(size_t index) {
    return index < kOpCount ? Superinstruction{{{static_cast<Op>(index)}}}
                            : kSuperinstructions[index - kOpCount];
  }

  constexpr HandlerTable(const std::array<Handler, kSize>& handlers,
                         const std::array<Handler, kOpCount>& profiling)
      : handlers_(handlers), profiling_(profiling) {}

  Handler Of(Op op) const {
    GW_ASSERT(static_cast<size_t>(op) < kOpCount);
    return handlers_[static_cast<size_t>(op)];
  }
  // For code that may be gathering a profile.
  Handler Of(Op op, bool profiles) const {
    return profiles ? profiling_[static_cast<size_t>(op)] : Of(op);
  }
  Handler OfSuperinstruction(size_t index) const { return handlers_[kOpCount + index]; }

 private:
  std::array<Handler, kSize> handlers_;
  std::array<Handler, kOpCount> profiling_;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_
