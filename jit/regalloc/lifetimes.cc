#include "jit/regalloc/allocation.h"

namespace gangway::jit {
namespace {

void MaterializeConstants(Graph& graph, const RegisterRules& rules) {
  for (Block* block : graph.blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      for (size_t i = 0; i < node->inputs.size(); ++i) {
        Node*& input = node->inputs[i];
        if (!input->is_constant() || rules.need_of(*node, i) != Need::kRegister) continue;
        input = graph.NewNode(Kind::kMaterialize, input->type, {input});
        graph.Append(block, input);
      }
      graph.Append(block, node);
    }
  }
}

class LifetimeFinder {
 public:
  LifetimeFinder(const Graph& graph, const RegisterRules& rules)
      : graph_(graph),
        zone_(graph.zone()),
        rules_(rules),
        numbers_(zone_.NewArray<uint32_t>(graph.node_count())) {}

  Allocation Run() {
    Number();
    FindLiveValues();
    for (size_t i = graph_.blocks.size(); i-- > 0;) AddRanges(graph_.blocks[i]);
    for (Lifetime* lifetime : all_.values) {
      std::ranges::reverse(lifetime->ranges);
      std::ranges::reverse(lifetime->uses);
    }
    return all_;
  }

 private:
  void Number() {
    all_.nodes = zone_.NewArray<Allocation::OfNode*>(graph_.node_count());
    all_.blocks = zone_.NewArray<Allocation::OfBlock>(graph_.block_count());
    int position = 0;
    auto number = [&](Node* node) {
      Allocation::OfNode& facts = *(all_.nodes[node->id] = zone_.New<Allocation::OfNode>(position));
      if (node->type == Type::kVoid) return;
      facts.lifetime.value = node;
      numbers_[node->id] = static_cast<uint32_t>(all_.values.size());
      all_.values.Add(zone_, &facts.lifetime);
    };
    for (const Block* block : graph_.blocks) {
      all_[block].from = position;
      for (Node* phi : block->phis) number(phi);
      for (Node* node : block->nodes) {
        position += 4;
        number(node);
        if (node->kind == Kind::kCall) all_.java_calls.Add(zone_, position + 2);
        if (node->kind == Kind::kCall || node->kind == Kind::kCallLeaf)
          all_.calls.Add(zone_, position + 2);
      }
      all_[block].to = position += 4;
    }
  }

  // Calls `visit` with each value that the block passes to the phis of its successor.
  template <typename Visitor>
  static void ForEachPhiInput(const Block* block, Visitor visit) {
    if (block->successors.size() != 1 || block->successors[0]->phis.empty()) return;
    const Block* next = block->successors[0];
    const size_t edge = std::ranges::find(next->predecessors, block) - next->predecessors.begin();
    for (Node* phi : next->phis) {
      if (!phi->input(edge)->is_constant()) visit(phi->input(edge), phi);
    }
  }

  // A value is live into every block on the way back from a use to its definition.
  void FindLiveValues() {
    const size_t words = all_.values.size() / 64 + 1;
    for (const Block* block : graph_.blocks) all_[block].live_in = zone_.NewArray<uint64_t>(words);
    live_ = zone_.NewArray<uint64_t>(words);
    List<const Block*> work;
    auto use_in = [&](const Block* user, const Node* value) {
      if (value->is_constant()) return;
      const uint32_t number = numbers_[value->id];
      auto reach = [&](const Block* block) {
        zone_.Spend(1);
        if (block == value->block || HasBit(all_[block].live_in, number)) return;
        SetBit(all_[block].live_in, number);
        work.Add(zone_, block);
      };
      for (reach(user); !work.empty();) {
        for (const Block* before : work.TakeLast()->predecessors) reach(before);
      }
    };
    for (const Block* block : graph_.blocks) {
      for (const Node* node : block->nodes)
        ForEachUse(*node, [&](const Node* value) { use_in(block, value); });
      ForEachPhiInput(block, [&](const Node* value, const Node* /*phi*/) { use_in(block, value); });
    }
  }

  // Ranges are found from the last to the first, and each begins as if it were live into its block.
  void MakeLive(uint32_t number, int from, int to) {
    if (HasBit(live_, number)) return;
    SetBit(live_, number);
    List<Lifetime::Range>& ranges = all_.values[number]->ranges;
    if (!ranges.empty() && ranges.back().from == to) {
      ranges.back().from = from;
    } else {
      ranges.Add(zone_, {from, to});
    }
  }

  void Define(const Node* value, int position) {
    MakeLive(numbers_[value->id], position, position + 1);
    ClearBit(live_, numbers_[value->id]);
    all_[value].lifetime.ranges.back().from = position;
  }

  void AddRanges(const Block* block) {
    const int from = all_[block].from;
    const int to = all_[block].to;
    std::ranges::fill(live_, 0);
    for (const Block* next : block->successors) {
      ForEachBit(all_[next].live_in, [&](size_t number) {
        zone_.Spend(2);
        MakeLive(static_cast<uint32_t>(number), from, to);
      });
    }
    ForEachPhiInput(block, [&](const Node* value, const Node* phi) {
      MakeLive(numbers_[value->id], from, to);
      all_[value].lifetime.phi = &all_[phi].lifetime;
    });
    for (size_t i = block->nodes.size(); i-- > 0;) AddRanges(block->nodes[i], from);
    for (const Node* phi : block->phis) {
      Define(phi, from);
      if (phi->kind == Kind::kParameter && !IsFloating(phi->type))
        all_[phi].lifetime.wish = rules_.arguments[phi->number];
    }
  }

  void AddRanges(const Node* node, int block_start) {
    const int position = all_[node].position;
    if (node->type != Type::kVoid) {
      Define(node, position + 3);
      all_[node].lifetime.uses.Add(zone_, position + 3);
    }
    ForEachStateValue(*node, [&](const Node* value) {
      if (!value->is_constant()) MakeLive(numbers_[value->id], block_start, position + 4);
    });
    if (node->Has(kMayStop)) {
      List<Node*> across;
      ForEachBit(live_, [&](size_t number) { across.Add(zone_, all_.values[number]->value); });
      all_[node].live_across = across;
    }
    int slot = 0;
    for (size_t i = 0; i < node->inputs.size(); slot += SlotsOf(node->input(i++)->type)) {
      const Node* input = node->input(i);
      if (input->is_constant()) continue;
      MakeLive(numbers_[input->id], block_start, position + 2);
      Lifetime& lifetime = all_[input].lifetime;
      if (rules_.need_of(*node, i) != Need::kAnything) lifetime.uses.Add(zone_, position + 1);
      if (node->kind == Kind::kCall && slot < kArgumentRegisters && !IsFloating(input->type))
        lifetime.wish = rules_.arguments[slot];
    }
  }

  const Graph& graph_;
  Zone& zone_;
  const RegisterRules& rules_;
  const std::span<uint32_t> numbers_;  // For each node, its place in Allocation::values.
  std::span<uint64_t> live_;
  Allocation all_;
};

}  // namespace

Allocation FindLifetimes(Graph& graph, const RegisterRules& rules) {
  MaterializeConstants(graph, rules);
  return LifetimeFinder(graph, rules).Run();
}

Location Allocation::LocationAt(const Node* value, int position) const {
  if (value->is_constant()) return Location::kNone;
  const Lifetime& lifetime = (*this)[value].lifetime;
  const Piece* piece = lifetime.last_found;
  if (piece == nullptr || piece->from > position) piece = lifetime.first;
  while (piece->next != nullptr && piece->next->from <= position) piece = piece->next;
  GW_ASSERT(piece->from <= position && position < piece->to);
  lifetime.last_found = piece;
  return piece->location;
}

}  // namespace gangway::jit
