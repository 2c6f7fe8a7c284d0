// Rewrites arithmetic and conditions into simpler ones, by looking at their inputs alone.

#ifndef GANGWAY_JIT_PASSES_FOLDING_H_
#define GANGWAY_JIT_PASSES_FOLDING_H_

#include <optional>

#include "jit/ir/graph.h"
#include "jit/ir/job.h"

namespace gangway::jit {

// The result of an Arithmetic node whose inputs are all constants, as the interpreter computes it.
// Null if that would throw.
Node* Evaluate(Graph& graph, const Job& job, const Node& node);

// Gives an existing value that equals the node, or a new node that is cheaper, or else the node.
// A new node's inputs all exist. `left` is what is known of the first input.
Node* Rewrite(Graph& graph, Node* node, const Facts& left);

// The bounds of an Arithmetic node's result, given those of its inputs.
Facts BoundsOf(const Node& node, const Facts& left, const Facts& right);

// Puts a condition into a standard form, so that equal ones look alike.
Condition Normalize(Graph& graph, Condition condition);

// Whether the test holds, if the facts of its inputs tell. It disregards Condition::is_negated.
std::optional<bool> Judge(const Condition& condition, const Facts& left, const Facts& right);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_PASSES_FOLDING_H_
