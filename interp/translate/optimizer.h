// Improves the graph of a method that has proved busy, with the aim of dispatching fewer
// instructions. It shortens chains of jumps, drops dead code and needless null checks, and repeats
// the test of a loop at its end.
#ifndef GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_
#define GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_

#include "interp/translate/graph.h"

namespace gangway::interp {

void Optimize(Graph& graph);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_
