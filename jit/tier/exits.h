// Turns a compiled frame into the interpreter's frames for the same methods.

#ifndef GANGWAY_JIT_TIER_EXITS_H_
#define GANGWAY_JIT_TIER_EXITS_H_

#include "jit/tier/runs.h"

namespace gangway::jit {

// Where the interpreter goes on.
struct Position {
  const interp::Instruction* pc;
  Slot* fp;
};

// The frame is the thread's newest, and is overwritten. The result is the instruction of its site.
// It reaches no safepoint.
Position Interpret(JavaThread& thread, const Frame& frame);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_EXITS_H_
