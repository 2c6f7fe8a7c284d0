#include "jit/passes/passes.h"

namespace gangway::jit {
namespace {

// Walks back from the latch, and gives each block that it meets to the loop. Inner loops have been
// found already, and are passed over by way of their headers.
void ClaimBlocks(Zone& zone, Loop* loop) {
  loop->header->loop = loop;
  List<Block*> work;
  work.Add(zone, loop->latch());
  while (!work.empty()) {
    Block* block = work.TakeLast();
    zone.Spend(4);
    if (block->loop == nullptr) {
      block->loop = loop;
      for (Block* predecessor : block->predecessors) work.Add(zone, predecessor);
      continue;
    }
    Loop* inner = block->loop;
    while (inner->outer != nullptr) inner = inner->outer;
    if (inner == loop) continue;
    inner->outer = loop;
    work.Add(zone, inner->preheader());
  }
}

}  // namespace

void FindLoops(Graph& graph) {
  constexpr int kDeepestLoop = 64;
  Zone& zone = graph.zone();
  graph.loops = {};
  for (Block* block : graph.blocks) {
    block->loop = nullptr;
    if (block->is_header) graph.loops.Add(zone, zone.New<Loop>(block));
  }
  for (size_t i = graph.loops.size(); i-- > 0;) ClaimBlocks(zone, graph.loops[i]);
  for (Loop* loop : graph.loops) {
    loop->depth = loop->outer != nullptr ? loop->outer->depth + 1 : 1;
    if (loop->depth > kDeepestLoop) zone.GiveUp("its loops nest too deeply");
  }
  for (Block* block : graph.blocks) {
    if (block->loop == nullptr) continue;
    AliasMask changes = 0;
    for (const Node* node : block->nodes) changes |= node->Changes();
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->outer) {
      loop->changes |= changes;
      loop->blocks.Add(zone, block);
    }
  }
}

State* StateBeforeLoop(Graph& graph, const Loop& loop) {
  const Node* poll = loop.header->nodes[0];
  GW_ASSERT(poll->kind == Kind::kPoll);
  State* state = graph.zone().New<State>(*poll->state);
  state->values = graph.zone().Copy(state->values);
  for (State::Value& value : state->values) {
    if (value.node->block == loop.header) value.node = value.node->input(0);
  }
  return state;
}

}  // namespace gangway::jit
