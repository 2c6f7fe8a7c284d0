// Until the next safepoint, a new object is young and belongs to no marking's snapshot, so no
// collector has anything to learn from a store into it. The slow path of an allocation that is
// relied on in this way exits if it has got an old object.

#include "jit/passes/passes.h"

namespace gangway::jit {
namespace {

bool IsSmallAllocation(const Node& node) {
  constexpr int32_t kLongestArray = 256;
  return node.kind == Kind::kNew ||
         (node.kind == Kind::kNewArray && node.input(0)->facts.most <= kLongestArray);
}

}  // namespace

void RemoveBarriers(Graph& graph) {
  const std::span<Node*> fresh_at_end = graph.zone().NewArray<Node*>(graph.block_count());
  for (const Block* block : graph.blocks) {
    Node* fresh = block->predecessors.empty() ? nullptr : fresh_at_end[block->predecessors[0]->id];
    for (const Block* predecessor : block->predecessors) {
      if (fresh_at_end[predecessor->id] != fresh) fresh = nullptr;
    }
    for (Node* node : block->nodes) {
      if (node->Has(kMayStop)) fresh = IsSmallAllocation(*node) ? node : nullptr;
      if (node->kind == Kind::kStore && node->address.storage == Storage::kRef &&
          node->input(0) == fresh) {
        node->initializes = fresh->initializes = true;
      }
    }
    fresh_at_end[block->id] = fresh;
  }
}

}  // namespace gangway::jit
