#include "jit/passes/passes.h"

namespace gangway::jit {

void RemoveDeadCode(Graph& graph) {
  Zone& zone = graph.zone();
  const std::span<bool> is_needed = zone.NewArray<bool>(graph.node_count());
  List<const Node*> work;
  auto need = [&](const Node* node) {
    zone.Spend(1);
    if (!std::exchange(is_needed[node->id], true)) work.Add(zone, node);
  };
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (node->Has(kHasEffect) || node->Changes() != 0) need(node);
    }
  }
  while (!work.empty()) ForEachUse(*work.TakeLast(), need);

  auto is_dead = [&](const Node* node) { return !is_needed[node->id]; };
  for (Block* block : graph.blocks) {
    block->phis.RemoveIf(is_dead);
    block->nodes.RemoveIf(is_dead);
  }
}

}  // namespace gangway::jit
