// Checks the invariants of a finished graph, on which the encoder, the handlers and the collectors
// rely. Only a checked build calls it.
#ifndef GANGWAY_INTERP_TRANSLATE_GRAPH_CHECKER_H_
#define GANGWAY_INTERP_TRANSLATE_GRAPH_CHECKER_H_

#include "interp/translate/graph.h"
#include "interp/translate/liveness.h"

namespace gangway::interp {

// Aborts if one is broken. The graph is ready for encoding, and `liveness` is solved for it.
void CheckGraph(const Graph& graph, const Liveness& liveness);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_GRAPH_CHECKER_H_
