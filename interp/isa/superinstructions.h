// Runs of instructions that share one handler, which saves the dispatches between
// them. The instructions stay in the code as they are, so a jump or an exception
// in the middle of a run needs no care. Chosen from profiles of real programs.
#ifndef GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_
#define GANGWAY_INTERP_ISA_SUPERINSTRUCTIONS_H_

#include <array>
#include <cstddef>

#include "interp/isa/op.h"

namespace gangway::interp {

struct Run {
  static constexpr size_t kLongest = 4;

  template <typename... Ops>
  constexpr Run(Ops... each) : ops{each...}, length(sizeof...(each)) {}  // NOLINT(*-explicit-*)

  std::array<Op, kLongest> ops;
  size_t length;
};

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
