// Composes handlers from the ops' semantics.
#ifndef GANGWAY_INTERP_EXEC_STEPS_H_
#define GANGWAY_INTERP_EXEC_STEPS_H_

#include "interp/exec/arithmetic.h"
#include "interp/exec/branches.h"
#include "interp/exec/calls.h"
#include "interp/exec/heap_access.h"
#include "interp/exec/objects.h"
#include "interp/exec/patching.h"

namespace gangway::interp {

template <typename P, Op kOp>
struct SemanticsOf;
#define GW_SEMANTICS(name, operands, traits, ...) \
  template <typename P>                           \
  struct SemanticsOf<P, Op::k##name> {            \
    using Type = __VA_ARGS__;                     \
  };
GW_OPS(GW_SEMANTICS)
#undef GW_SEMANTICS

// Named by its semantics and not by its policy, so that collectors share the
// handlers that touch no reference.
template <typename Semantics, typename At>
struct Step {
  GW_INLINE static void Run(GW_HANDLER_PARAMETERS, uint64_t last) {
    return Semantics::Run(At{pc, fp, thread, last});
  }
};

template <typename P, Op kOp, int kForwarded = 0, typename Rest = DispatchNext>
using StepOf = Step<typename SemanticsOf<P, kOp>::Type, Cursor<InfoOf(kOp).size, kForwarded, Rest>>;

// The run of handler `index`.
constexpr Run RunOf(size_t index) {
  return index < kOpCount ? Run{{{static_cast<Op>(index)}}} : kRuns[index - kOpCount];
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_STEPS_H_
