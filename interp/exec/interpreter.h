// Makes the interpreter, which the runtime knows only as an Engine.

#ifndef GANGWAY_INTERP_EXEC_INTERPRETER_H_
#define GANGWAY_INTERP_EXEC_INTERPRETER_H_

#include <memory>
#include <span>

#include "interp/exec/upper_tier.h"
#include "runtime/vm/engine.h"

namespace gangway::interp {

// Gives the VM's upper tier, which it makes on the first call.
using UpperTierMaker = UpperTier& (*)(Vm& vm);

// `make_upper_tier` is null in a build that has none.
std::unique_ptr<Engine> CreateInterpreter(Vm& vm, UpperTierMaker make_upper_tier);

// The rest is for the handlers and the upper tier.

UpperTier& MakeUpperTier(Vm& vm);

// Calls `visit` with the bridge of each run of compiled frames, newest first. The thread is the
// caller, or is not running.
void ForEachBridge(const JavaThread& thread, absl::FunctionRef<UpperTier::RunStart(Slot*)> visit);

// Runs `job`, which may reach a safepoint, while the arguments for `method` are in no frame. It
// makes roots of those that are references.
void WithRootedArguments(JavaThread& thread, const Method& method, Slot* arguments,
                         absl::FunctionRef<void()> job);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_INTERPRETER_H_
