#ifndef GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_
#define GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_

#include "interp/translate/graph.h"

namespace gangway::interp {

// Saves dispatches in a method that has proved busy: shortens chains of jumps,
// drops dead code and needless null checks, and moves loop tests to the bottom.
void Optimize(Graph& graph);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_OPTIMIZER_H_
