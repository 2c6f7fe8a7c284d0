// The passes over a whole graph. Each is in a file of its name, and jit/tier/compiler.cc gives
// their order.

#ifndef GANGWAY_JIT_PASSES_PASSES_H_
#define GANGWAY_JIT_PASSES_PASSES_H_

#include "jit/ir/graph.h"
#include "jit/ir/job.h"

namespace gangway::jit {

// Sets Graph::loops and Block::loop. Whatever changes the edges must run it again.
void FindLoops(Graph& graph);

// Runs every node through a Simplifier, and removes needless phis and what cannot be reached.
void Simplify(Graph& graph, const Job& job);

// Moves what a loop does alike in every turn to before the loop.
void Hoist(Graph& graph, const Job& job);

// Replaces the checks of indices that follow a loop's counter by checks before the loop. Hoist
// must not run after it, since the checks that it removes would have pinned their arrays.
void RemoveRangeChecks(Graph& graph, const Job& job);

// Marks the stores into new objects, which need no barrier.
void RemoveBarriers(Graph& graph);

void RemoveDeadCode(Graph& graph);

// Orders the blocks so that the likely path runs straight on, each loop lies together, and cold
// blocks come last.
void LayOut(Graph& graph);

// The interpreter's state as it enters the loop, for a guard that is put in the preheader.
State* StateBeforeLoop(Graph& graph, const Loop& loop);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_PASSES_PASSES_H_
