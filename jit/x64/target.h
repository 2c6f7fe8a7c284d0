// All that the rest of the compiler knows of x86-64.

#ifndef GANGWAY_JIT_X64_TARGET_H_
#define GANGWAY_JIT_X64_TARGET_H_

#include <string>

#include "jit/code/machine_code.h"
#include "jit/ir/job.h"
#include "jit/regalloc/allocation.h"

namespace gangway::jit {

// For Job::machine_ops.
uint32_t SupportedMachineOps();

const RegisterRules& RulesFor(const CompilerOptions& options);

// The result lies in the zone.
MachineCode Emit(const Graph& graph, const Job& job, const Allocation& allocation,
                 const Transitions& transitions, const int32_t& stress_countdown);
MachineCode EmitStubs(Zone& zone, const JavaThread& thread, const Transitions& transitions,
                      StubOffsets& offsets);

// One instruction to a line.
std::string Disassemble(std::span<const uint8_t> instructions);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_X64_TARGET_H_
