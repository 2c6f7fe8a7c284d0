// Turns an op into a step of a handler, by joining the semantics that op_list.h names for it with a
// Cursor for its operands.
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

// This type depends on the barrier policy only through the semantics, so all collectors share the
// handlers that touch no reference in the heap.
template <typename Semantics, typename At>
struct BoundStep {
  GW_INLINE static void Run(GW_HANDLER_PARAMETERS, uint64_t last) {
    return Semantics::Run(At{pc, fp, thread, last});
  }
};

template <typename P, Op kOp, int kForwarded = 0, typename Rest = DispatchNext>
using StepOf =
    BoundStep<typename SemanticsOf<P, kOp>::Type, Cursor<LayoutOf<kOp>, kForwarded, Rest>>;

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_STEPS_H_
