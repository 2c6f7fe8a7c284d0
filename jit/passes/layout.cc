#include "jit/passes/passes.h"

namespace gangway::jit {
namespace {

bool IsCold(const Block& block) {
  constexpr float kRarely = 0.03F;
  if (block.predecessors.empty()) return false;
  if (std::ranges::all_of(block.forward_predecessors(), &Block::is_cold)) return true;
  if (block.last()->kind == Kind::kExit || block.last()->kind == Kind::kThrow) return true;
  // The way out of a long loop is seldom taken, and yet is taken every time.
  const Block& fork = *block.predecessors[0];
  if (fork.last()->kind != Kind::kIf) return false;
  const bool leaves_loop = fork.loop != nullptr && !fork.loop->Contains(&block);
  return block.frequency < kRarely * (leaves_loop ? fork.loop->preheader() : &fork)->frequency;
}

// Takes the newest of the ready blocks that lies in the innermost loop which has any.
Block* TakeNext(Zone& zone, List<Block*>& ready, const Loop* loop) {
  for (; loop != nullptr; loop = loop->outer) {
    zone.Spend(ready.size());
    for (size_t i = ready.size(); i-- > 0;) {
      Block* block = ready[i];
      if (!loop->Contains(block)) continue;
      ready.RemoveAt(i);
      return block;
    }
  }
  return ready.TakeLast();
}

}  // namespace

void LayOut(Graph& graph) {
  Zone& zone = graph.zone();
  // How many warm predecessors each block still waits for.
  const std::span<uint32_t> awaited = zone.NewArray<uint32_t>(graph.block_count());
  for (Block* block : graph.blocks) {
    block->is_cold = IsCold(*block);
    for (const Block* before : block->forward_predecessors())
      awaited[block->id] += !before->is_cold;
  }

  List<Block*> order;
  List<Block*> ready;
  ready.Add(zone, graph.blocks[0]);
  while (!ready.empty()) {
    Block* block = TakeNext(zone, ready, order.empty() ? nullptr : order.back()->loop);
    order.Add(zone, block);
    const size_t first_new = ready.size();
    for (Block* next : block->successors) {
      const bool is_back_edge = next->is_header && next->predecessors[1] == block;
      if (!next->is_cold && !is_back_edge && --awaited[next->id] == 0) ready.Add(zone, next);
    }
    std::sort(ready.begin() + first_new, ready.end(), [](const Block* x, const Block* y) {
      return std::pair(x->frequency, y->id) < std::pair(y->frequency, x->id);
    });
  }
  for (Block* block : graph.blocks) {
    if (block->is_cold) order.Add(zone, block);
  }
  GW_ASSERT(order.size() == graph.blocks.size());
  graph.blocks = order;
}

}  // namespace gangway::jit
