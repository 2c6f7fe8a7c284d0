// The compiler, as the rest of Gangway sees it. docs/compiler.md describes it.

#ifndef GANGWAY_JIT_JIT_H_
#define GANGWAY_JIT_JIT_H_

#include "interp/exec/upper_tier.h"

namespace gangway::jit {

// Makes the VM's compiler on the first call.
interp::UpperTier& UpperTierOf(Vm& vm);

// Compiles a method for its start and for each of its loops, however cold it is. It has a first
// translation that gathers a profile. This may reach a safepoint.
void CompileEveryEntry(JavaThread& thread, Method& method);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_JIT_H_
