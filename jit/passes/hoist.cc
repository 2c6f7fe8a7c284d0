// A node can leave its loop if its inputs come from outside, and nothing in the loop writes what it
// reads. A partial node, such as a load, also needs the tests that made it safe. No edge of the
// graph records which those are. So a value is "pinned" once any test of it has stayed in the loop,
// and no later partial node that uses it is moved.
//
// A guard is moved even if the loop might never have reached it. That is a guess, and it exits to
// the head of the loop.

#include "jit/passes/passes.h"

namespace gangway::jit {
namespace {

// A guard counts too, since what it proves may rest on what earlier tests have proved.
bool IsPartial(const Node& node) {
  const bool divides =
      node.kind == Kind::kArithmetic && interp::InfoOf(node.op).Is(interp::kNeedsSite);
  return node.Has(kIsPartial) || divides || node.kind == Kind::kGuard;
}

class Hoister {
 public:
  Hoister(Graph& graph, const Job& job, Loop& loop, std::span<const Loop*> pinned_in)
      : graph_(graph),
        loop_(loop),
        pinned_in_(pinned_in),
        may_guess_(job.MayGuess(*loop.header->nodes[0]->state, Reason::kHoistedGuard)) {}

  void Run() {
    for (Block* block : loop_.blocks) {
      graph_.zone().Spend(4 * block->nodes.size());
      // What runs less often than the loop is entered would cost more outside it.
      const bool is_busy = block->frequency >= loop_.preheader()->frequency;
      block->nodes.RemoveIf([&](Node* node) {
        if (is_busy && CanMove(*node)) return Move(node);
        if (node->kind == Kind::kGuard || node->kind == Kind::kIf) PinInputs(*node);
        return false;
      });
    }
  }

 private:
  // A constant is shared by unrelated nodes, so pinning it would hold them all back. It can
  // be left out, since the test's other input is pinned. If that is a constant too, as in a
  // division by a zero that folding has found, then nothing tells which nodes the test protects.
  void PinInputs(const Node& test) {
    if (test.input(0)->is_constant() && test.input(1)->is_constant()) is_all_pinned_ = true;
    for (const Node* value : {test.input(0), test.input(1)}) {
      if (!value->is_constant()) pinned_in_[value->id] = &loop_;
      PinArraysOf(value);
    }
  }

  // A test of a length, or of a bound that the builder has made from one, is a test of its array.
  void PinArraysOf(const Node* value, int depth = 0) {
    constexpr int kDeepest = 3;
    if (value->kind == Kind::kLength) pinned_in_[value->input(0)->id] = &loop_;
    if (depth == kDeepest || (value->kind != Kind::kArithmetic && value->kind != Kind::kSelect))
      return;
    for (const Node* input : value->inputs) PinArraysOf(input, depth + 1);
  }

  // The bounds of a value also bound those that are computed from it.
  bool IsPinned(const Node* value, int depth = 0) const {
    constexpr int kDeepest = 6;
    if (is_all_pinned_ || pinned_in_[value->id] == &loop_) return true;
    if (value->kind != Kind::kArithmetic && value->kind != Kind::kNewArray) return false;
    return depth == kDeepest || std::ranges::any_of(value->inputs, [&](const Node* input) {
             return IsPinned(input, depth + 1);
           });
  }

  bool CanMove(const Node& node) const {
    if (node.kind == Kind::kLoad) {
      if (node.address.alias == kAnyPlace || (loop_.changes >> node.address.alias & 1) != 0)
        return false;
    } else if (node.kind == Kind::kGuard ? !may_guess_ : !node.Has(kIsValue) || node.Has(kTests)) {
      return false;
    }
    return std::ranges::none_of(node.inputs, [&](const Node* input) {
      return loop_.Contains(input->block) || (IsPartial(node) && IsPinned(input));
    });
  }

  bool Move(Node* node) {
    if (node->kind == Kind::kGuard) {
      if (state_ == nullptr) state_ = StateBeforeLoop(graph_, loop_);
      node->state = state_;
      node->reason = Reason::kHoistedGuard;
    }
    graph_.InsertAtEnd(loop_.preheader(), node);
    return true;
  }

  Graph& graph_;
  Loop& loop_;
  const std::span<const Loop*> pinned_in_;
  const bool may_guess_;
  bool is_all_pinned_ = false;
  State* state_ = nullptr;
};

}  // namespace

void Hoist(Graph& graph, const Job& job) {
  const auto pinned_in = graph.zone().NewArray<const Loop*>(graph.node_count());
  for (size_t i = graph.loops.size(); i-- > 0;)
    Hoister(graph, job, *graph.loops[i], pinned_in).Run();
}

}  // namespace gangway::jit
