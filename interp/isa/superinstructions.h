// Runs of instructions that share one handler. That saves the dispatches between
// them, and hands a result to its reader in a machine register. The instructions
// stay in the code as they are, and each still writes the frame, so a jump, an
// exception or a slow path in the middle of a run needs no care.
#ifndef GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_
#define GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "interp/isa/instruction.h"

namespace gangway::interp {

// The operands of a step that name the register which the run wrote last.
enum Forwarded : uint8_t { kFromLastA = 1, kFromLastB = 2, kFromLastC = 4 };

constexpr int ForwardedOperands(Op op, const Instruction& instruction, Reg written) {
  const auto& uses = InfoOf(op).registers;
  auto reads = [](char use) { return use == 'r' || use == 'o' || use == 'm'; };
  bool reads_receiver = op == Op::kCallChecked || op == Op::kCallLeafChecked ||
                        op == Op::kCallVirtual || op == Op::kCallInterface;
  return (reads(uses[0]) && instruction.a == written ? kFromLastA : 0) |
         (reads(uses[1]) && instruction.b == written ? kFromLastB : 0) |
         ((reads(uses[2]) || reads_receiver) && instruction.c == written ? kFromLastC : 0);
}

struct RunStep {
  Op op = Op::kLabel;  // Past the end.
  uint8_t forwarded = 0;
};

using Run = std::array<RunStep, 4>;

constexpr size_t LengthOf(const Run& run) {
  size_t length = 0;
  while (length < run.size() && run[length].op != Op::kLabel) ++length;
  return length;
}

// The handler of run i is at kOpCount + i.
inline constexpr auto kRuns = [] {
  using enum Op;
  return std::to_array<Run>({
#include "interp/isa/superinstructions.inc"
  });
}();

inline constexpr size_t kHandlerCount = kOpCount + kRuns.size();

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_
