// The C++ that machine code leaves for: calls of the interpreter, slow paths, exits and unwinding.
//
// A stub has put the processor as a handler finds it before any of these begins, and each ends by
// jumping to a handler. So the rules of interp/exec/dispatch.h hold, and the C stack stays flat
// however often the two engines call each other.

#ifndef GANGWAY_JIT_TIER_TRANSITIONS_H_
#define GANGWAY_JIT_TIER_TRANSITIONS_H_

#include "jit/code/machine_code.h"

namespace gangway::jit {

extern const Transitions kTransitions;

// Makes the bridge look like the caller of a frame at `callee`, whose return comes to `resume`.
void PrepareBridge(Bridge& bridge, interp::Handler resume, const Slot* callee);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_TRANSITIONS_H_
