// Checks a graph against the rules of graph.h. A checked build does so after every pass.

#ifndef GANGWAY_JIT_IR_VERIFIER_H_
#define GANGWAY_JIT_IR_VERIFIER_H_

#include "jit/ir/graph.h"

namespace gangway::jit {

// Gives the first rule that is broken, or null.
const char* FindFault(const Graph& graph);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_VERIFIER_H_
