#include "jit/passes/passes.h"
#include "jit/passes/simplifier.h"

namespace gangway::jit {
namespace {

void Update(Node*& use) { use = Current(use); }

// The one value that the phi has besides itself, or null if it has several.
Node* SoleInputOf(Node* phi) {
  std::ranges::for_each(phi->inputs, Update);
  Node* sole = nullptr;
  for (Node* input : phi->inputs) {
    if (input == phi || input == sole) continue;
    if (sole != nullptr) return nullptr;
    sole = input;
  }
  return sole;
}

bool RemoveNeedlessPhis(Block* block) {
  const size_t before = block->phis.size();
  block->phis.RemoveIf([](Node* phi) { return (phi->replacement = SoleInputOf(phi)) != nullptr; });
  return block->phis.size() != before;
}

void RemoveNeedlessPhis(Graph& graph) {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (Block* block : graph.blocks) {
      graph.zone().Spend(1 + 4 * block->phis.size());
      has_changed |= RemoveNeedlessPhis(block);
    }
  }
}

void RemoveEdgesFrom(Block* block, const Block* except = nullptr) {
  for (size_t i = block->successors.size(); i-- > 0;) {
    if (block->successors[i] != except) Graph::RemoveEdge(block, block->successors[i]);
  }
}

// The successor that a fork is sure to choose, or null.
Block* ChoiceOf(Simplifier& simplifier, const Node& fork) {
  const List<Block*>& successors = fork.block->successors;
  if (fork.kind == Kind::kIf) {
    Condition condition = fork.condition();
    const std::optional<bool> holds = simplifier.Decide(condition);
    return holds ? successors[*holds ? 0 : 1] : nullptr;
  }
  if (fork.kind != Kind::kSwitch || !fork.input(0)->is_constant()) return nullptr;
  const auto found = std::ranges::find(fork.cases, fork.input(0)->number, &SwitchCase::key);
  return successors[found != fork.cases.end() ? found->successor : 0];
}

void SimplifyBlock(Graph& graph, Simplifier& simplifier, Block* block) {
  Graph::FindDominator(block);
  simplifier.Begin(block, block->is_header ? block->loop->changes : 0);
  if (!block->is_header) RemoveNeedlessPhis(block);
  for (Node* phi : block->phis) {
    phi->refinements = nullptr;
    if (!block->is_header && phi->kind == Kind::kPhi) phi->facts = simplifier.FactsOfPhi(*phi);
  }
  for (Node* node : std::exchange(block->nodes, {})) {
    for (Node*& input : node->inputs) Update(input);
    node->refinements = nullptr;
    if (const Block* choice = ChoiceOf(simplifier, *node)) {
      RemoveEdgesFrom(block, choice);
      node = graph.NewNode(Kind::kJump, Type::kVoid);
    }
    if (Node* value = simplifier.Add(node); value != node) node->replacement = value;
  }
}

}  // namespace

void Simplify(Graph& graph, const Job& job) {
  RemoveNeedlessPhis(graph);
  Simplifier simplifier(graph, job);
  const std::span<bool> is_reached = graph.zone().NewArray<bool>(graph.block_count());
  for (Block* block : graph.blocks) {
    // An edge from a block that is not reached has been removed, unless it is a back edge.
    is_reached[block->id] = block == graph.blocks[0] || (!block->predecessors.empty() &&
                                                         is_reached[block->predecessors[0]->id]);
    if (is_reached[block->id]) {
      SimplifyBlock(graph, simplifier, block);
    } else {
      RemoveEdgesFrom(block);
    }
  }
  graph.blocks.RemoveIf([&](Block* block) { return !is_reached[block->id]; });

  RemoveNeedlessPhis(graph);
  for (Block* block : graph.blocks) {
    if (block->is_header && block->predecessors.size() == 1) {
      block->is_header = false;
      block->nodes.RemoveAt(0);
    }
    for (Node* node : block->nodes) {
      ForEachUse(*node, [&](Node*& use) {
        graph.zone().Spend(1);
        Update(use);
      });
    }
  }
  FindLoops(graph);
}

}  // namespace gangway::jit
