// The last stage of translation, which lays a graph out as Code. It gives each instruction its
// handler, turns labels into distances, and writes the sites, the reference maps and the other
// tables.
#ifndef GANGWAY_INTERP_TRANSLATE_ENCODER_H_
#define GANGWAY_INTERP_TRANSLATE_ENCODER_H_

#include "interp/isa/superinstructions.h"
#include "interp/translate/graph.h"
#include "interp/translate/liveness.h"
#include "runtime/object/metaspace.h"

namespace gangway::interp {

// Makes every backward branch poll. It also makes sure that the method's start and each loop's head
// have an instruction which no other label leads to, since that instruction may get the Migrate
// handler, and is then taken to mean that place in the bytecode.
void PrepareForEncoding(Graph& graph);

// The bytes that a node takes in code, with its table of cases.
size_t SizeOf(const Graph& graph, const Node& node);

// Null when the metaspace is full.
Code* Encode(const Graph& graph, const Liveness& liveness, const HandlerTable& handlers,
             bool uses_superinstructions, Metaspace& space, Arena& arena);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_ENCODER_H_
