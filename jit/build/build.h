// Makes the graph of a method from its register code, with the calls that are worth it inlined.

#ifndef GANGWAY_JIT_BUILD_BUILD_H_
#define GANGWAY_JIT_BUILD_BUILD_H_

#include "jit/build/source.h"
#include "jit/ir/graph.h"
#include "jit/ir/job.h"

namespace gangway::jit {

// Graph::method and Graph::entry say what to build. Without an entry, the graph only calls the
// method's leaf, for the sake of virtual calls.
void BuildGraph(Graph& graph, const Job& job, Sources& sources);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_BUILD_BUILD_H_
