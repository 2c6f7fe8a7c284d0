#include "jit/ir/verifier.h"

#include <vector>

namespace gangway::jit {
namespace {

// Unlike the passes, it takes its memory from malloc, so that it changes no budget.
class Verifier {
 public:
  explicit Verifier(const Graph& graph)
      : graph_(graph), is_listed_(graph.block_count()), is_defined_(graph.node_count()) {}

  const char* Run() {
    for (const Block* block : graph_.blocks) {
      CheckEdges(*block);
      is_listed_[block->id] = true;
      for (const Node* phi : block->phis) Define(*block, *phi);
      for (const Node* node : block->nodes) {
        ForEachUse(*node, [&](const Node* used) { CheckUse(used, *block); });
        CheckTypes(*node);
        Expect(node->Has(kEndsBlock) == (node == block->last()), "one node ends each block");
        Define(*block, *node);
      }
    }
    for (const Block* block : graph_.blocks) CheckPhis(*block);
    return fault_;
  }

 private:
  void Expect(bool condition, const char* rule) {
    if (!condition && fault_ == nullptr) fault_ = rule;
  }

  void Define(const Block& block, const Node& node) {
    Expect(node.block == &block && !is_defined_[node.id], "a node lies in one block");
    is_defined_[node.id] = true;
  }

  void CheckUse(const Node* used, const Block& block) {
    Expect(used->replacement == nullptr, "nothing uses a node that has been replaced");
    Expect(used->type != Type::kVoid, "only values are used");
    Expect(used->is_constant() || (is_defined_[used->id] && used->block->Dominates(&block)),
           "a value dominates its uses");
  }

  void CheckEdges(const Block& block) {
    Expect(!block.nodes.empty(), "a block has an end");
    Expect(block.predecessors.empty() == (&block == graph_.blocks[0]), "every block is reached");
    Expect(block.dominator == nullptr || is_listed_[block.dominator->id], "dominators come first");
    for (const Block* before : block.predecessors) {
      Expect(std::ranges::count(before->successors, &block) == 1, "both ends know an edge");
      Expect(block.dominator->Dominates(before), "a dominator lies on every path");
      Expect(before->successors.size() == 1 || block.predecessors.size() == 1,
             "no edge leads from a fork to a join");
    }
    if (fault_ != nullptr) return;
    const Kind end = block.last()->kind;
    const size_t successors = end == Kind::kIf ? 2 : end == Kind::kJump ? 1 : 0;
    Expect(end == Kind::kSwitch || block.successors.size() == successors, "an end fits its edges");
    Expect(!block.is_header ||
               (block.predecessors.size() == 2 && block.Dominates(block.predecessors[1]) &&
                std::ranges::count(block.nodes, Kind::kPoll, &Node::kind) == 1),
           "a loop has a preheader, a latch and a poll");
  }

  void CheckPhis(const Block& block) {
    for (const Block* before : block.predecessors)
      Expect(is_listed_[before->id], "no edge comes from a removed block");
    for (const Node* phi : block.phis) {
      Expect(phi->inputs.size() == block.predecessors.size(), "a phi has an input for each edge");
      for (size_t i = 0; i < phi->inputs.size() && fault_ == nullptr; ++i) {
        CheckUse(phi->input(i), *block.predecessors[i]);
        Expect(phi->input(i)->type == phi->type, "a phi's inputs have its type");
      }
    }
  }

  void CheckTypes(const Node& node) {
    const bool needs_state =
        node.Has(kMayStop) || node.kind == Kind::kGuard || node.kind == Kind::kExit;
    Expect((node.state != nullptr) == needs_state, "just what may stop or exit has a state");
    Expect(!node.Has(kTests) || node.input(0)->type == node.input(1)->type,
           "a condition compares values of one type");
    if (node.kind == Kind::kArithmetic) {
      for (size_t i = 0; i < node.inputs.size(); ++i) {
        Expect(node.input(i)->type == TypeOf(interp::InfoOf(node.op).registers[i + 1].type),
               "arithmetic gets the types that its op declares");
      }
    }
    if (node.kind == Kind::kLoad || node.kind == Kind::kStore || node.kind == Kind::kLength)
      Expect(node.input(0)->type == Type::kRef, "the heap is reached through references");
    if (node.kind == Kind::kLoad || node.kind == Kind::kStore) {
      const Type type = node.kind == Kind::kLoad ? node.type : node.input(1)->type;
      Expect((type == Type::kRef) == (node.address.storage == Storage::kRef),
             "references and numbers are kept apart");
    }
  }

  const Graph& graph_;
  std::vector<bool> is_listed_;
  std::vector<bool> is_defined_;
  const char* fault_ = nullptr;
};

}  // namespace

const char* FindFault(const Graph& graph) { return Verifier(graph).Run(); }

}  // namespace gangway::jit
