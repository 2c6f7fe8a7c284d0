#ifndef GANGWAY_INTERP_TRANSLATE_ENCODER_H_
#define GANGWAY_INTERP_TRANSLATE_ENCODER_H_

#include <span>

#include "interp/translate/graph.h"
#include "interp/translate/liveness.h"
#include "runtime/object/metaspace.h"

namespace gangway::interp {

// Makes every backward branch poll, and gives the method's start and each loop's
// head an instruction that nothing else enters, which newer code can take over.
void PrepareForEncoding(Graph& graph);

// Null when the metaspace is full. `handlers` is indexed as superinstructions.h says.
Code* Encode(const Graph& graph, const Liveness& liveness, std::span<const Handler> handlers,
             bool joins_runs, Metaspace& space, Arena& arena);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_ENCODER_H_
