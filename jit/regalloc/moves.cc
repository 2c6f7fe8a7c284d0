// Gives slots to the values that leave their registers, and joins each value's pieces by moves:
// within a block where it was split, and on each edge whose ends disagree.

#include "jit/regalloc/allocation.h"

namespace gangway::jit {
namespace {

// Values come in order of their start, and take a slot whose last holder has ended.
void GiveOutSlots(const Graph& graph, Allocation& all) {
  constexpr int kMostSlots = 8000;
  Zone& zone = graph.zone();
  const int first_slot = std::max(kFrameHeaderSlots, graph.loop_entry_slots);
  List<int> held_until;
  for (Lifetime* lifetime : all.values) {
    for (Piece* piece = lifetime->first; piece != nullptr; piece = piece->next) {
      if (IsRegister(piece->location)) continue;
      if (lifetime->slot == Location::kNone) {
        zone.Spend(held_until.size());
        // A value that is evicted is stored before the node that takes its register.
        const int start = lifetime->ranges[0].from & ~3;
        const auto free = std::ranges::find_if(held_until, [&](int end) { return end <= start; }) -
                          held_until.begin();
        if (free == std::ssize(held_until)) held_until.Add(zone, 0);
        held_until[free] = lifetime->ranges.back().to;
        if (first_slot + free > kMostSlots) zone.GiveUp("its frame is too large");
        lifetime->slot = SlotLocation(first_slot + static_cast<int>(free));
      }
      piece->location = lifetime->slot;
    }
  }
  all.slot_end = first_slot + static_cast<int>(held_until.size());
}

class MoveFinder {
 public:
  MoveFinder(const Graph& graph, const RegisterRules& rules, Allocation& all)
      : graph_(graph),
        zone_(graph.zone()),
        rules_(rules),
        all_(all),
        nodes_(zone_.NewArray<const Node*>(all[graph.blocks.back()].to / 4)),
        cost_of_stores_(zone_.NewArray<float>(graph.node_count())) {
    for (const Block* block : graph.blocks) {
      for (const Node* node : block->nodes) nodes_[all[node].position / 4] = node;
    }
  }

  void Run() {
    for (const Lifetime* lifetime : all_.values) JoinPieces(*lifetime);
    for (const Node* parameter : graph_.blocks[0]->phis) {
      Add(all_[graph_.blocks[0]].moves_at_start, nullptr,
          {all_.LocationAt(parameter, 0), rules_.arguments[parameter->number], parameter});
    }
    for (const Block* block : graph_.blocks) {
      for (size_t i = 0; i < block->predecessors.size(); ++i) JoinBlocks(block, i);
    }
    ChooseWhenToStore();
  }

 private:
  // Without a block, the move defines a phi, and so is made in any case.
  void Add(List<Move>& moves, const Block* block, const Move& move) {
    if (move.to == move.from) return;
    moves.Add(zone_, move);
    if (block != nullptr && !IsRegister(move.to))
      cost_of_stores_[move.value->id] += block->frequency;
  }

  // Both a reload and a store may fall into one gap, and each reads what was there before it.
  void JoinPieces(const Lifetime& lifetime) {
    for (const Piece* piece = lifetime.first->next; piece != nullptr; piece = piece->next) {
      const Node* node = nodes_[piece->from / 4];
      if (node == nullptr) continue;
      const Location before = all_.LocationAt(lifetime.value, (piece->from & ~3) - 1);
      Add(all_[node].moves_before, node->block, {piece->location, before, lifetime.value});
    }
  }

  void JoinBlocks(const Block* block, size_t edge) {
    const Block* before = block->predecessors[edge];
    const bool is_at_end = before->last()->kind == Kind::kJump;
    List<Move>& moves = is_at_end ? all_[before].moves_at_end : all_[block].moves_at_start;
    const int start = all_[block].from;
    const int end = all_[before].to - 1;
    ForEachBit(all_[block].live_in, [&](size_t number) {
      const Lifetime& lifetime = *all_.values[number];
      if (lifetime.first->next == nullptr) return;
      zone_.Spend(8);
      const Node* value = lifetime.value;
      Add(moves, is_at_end ? before : block,
          {all_.LocationAt(value, start), all_.LocationAt(value, end), value});
    });
    for (const Node* phi : block->phis) {
      const Node* input = phi->input(edge);
      Add(moves, nullptr, {all_.LocationAt(phi, start), all_.LocationAt(input, end), input});
    }
  }

  void ChooseWhenToStore() {
    for (Lifetime* lifetime : all_.values) {
      const Node* value = lifetime->value;
      lifetime->is_stored_at_once = lifetime->slot != Location::kNone &&
                                    (lifetime->first->location == lifetime->slot ||
                                     cost_of_stores_[value->id] >= value->block->frequency);
    }
    auto drop_stores = [&](List<Move>& moves) {
      moves.RemoveIf([&](const Move& move) {
        if (move.from == Location::kNone) return false;
        const Lifetime& lifetime = all_[move.value].lifetime;
        return lifetime.is_stored_at_once && move.to == lifetime.slot;
      });
    };
    for (const Block* block : graph_.blocks) {
      // The first block's moves bring the parameters in.
      if (block != graph_.blocks[0]) drop_stores(all_[block].moves_at_start);
      drop_stores(all_[block].moves_at_end);
      for (const Node* node : block->nodes) drop_stores(all_[node].moves_before);
    }
  }

  const Graph& graph_;
  Zone& zone_;
  const RegisterRules& rules_;
  Allocation& all_;
  const std::span<const Node*> nodes_;  // By position. A block's start has none.
  const std::span<float> cost_of_stores_;
};

}  // namespace

void AddMoves(const Graph& graph, const RegisterRules& rules, Allocation& allocation) {
  GiveOutSlots(graph, allocation);
  MoveFinder(graph, rules, allocation).Run();
}

}  // namespace gangway::jit
