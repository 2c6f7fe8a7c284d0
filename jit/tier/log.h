// Shows the compiler's work to those who have asked: -XX:+PrintCompilation, -XX:PrintGraph,
// --disassemble, the map for perf, and a host's listener. None of it reaches a safepoint.

#ifndef GANGWAY_JIT_TIER_LOG_H_
#define GANGWAY_JIT_TIER_LOG_H_

#include "jit/code/machine_code.h"
#include "jit/code/sites.h"
#include "jit/ir/graph.h"
#include "jit/tier/records.h"

namespace gangway::jit {

struct Compiled {
  const Graph& graph;
  const MachineCode& code;
  const uint8_t* address;
  int64_t nanos;
};

void LogCode(JavaThread& thread, const Request& request, const Compiled& compiled);
void LogRefusal(JavaThread& thread, const Request& request, const Refusal& refusal);
void LogExit(JavaThread& thread, const Method& method, const Place& place, Reason reason);
void LogInvalidation(JavaThread& thread, const Method& method, const Method& overridden);
void LogGraph(const Request& request, const char* step, const Graph& graph);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_TIER_LOG_H_
