// A counted loop has an int that changes by a constant in every turn, and is tested in every turn
// against a limit that does not change. After that test the counter lies between its start and the
// limit. So an index that is the counter plus something fixed is in bounds throughout if it is at
// both ends. Guards before the loop test the ends, in 64 bits so that nothing overflows.
//
// That is a guess, since the loop might have ended early.

#include <optional>

#include "jit/passes/passes.h"

namespace gangway::jit {
namespace {

struct Counter {
  Node* phi;
  int32_t step;
  Node* limit;
  // Added to the limit, it gives the last value that passes the test.
  int32_t to_last;
  Block* body;  // The test has passed in all that this dominates.
};

// `stays` holds if the loop goes on into `body`.
std::optional<Counter> MatchCounter(const Loop& loop, const Condition& stays, Block* body) {
  if (stays.test != Test::kLess || stays.left->type != Type::kInt) return {};
  const bool is_left = loop.Contains(stays.left->block);
  Node* phi = is_left ? stays.left : stays.right;
  Node* limit = is_left ? stays.right : stays.left;
  if (phi->kind != Kind::kPhi || phi->block != loop.header || loop.Contains(limit->block))
    return {};
  const Node* next = phi->input(1);
  if (!next->Is(Op::kAddI) || next->input(0) != phi || !next->input(1)->is_constant()) return {};

  const auto step = static_cast<int32_t>(next->input(1)->number);
  const bool limit_is_above = is_left != stays.is_negated;
  if (step == 0 || (step > 0) != limit_is_above) return {};
  return Counter{phi, step, limit, stays.is_negated ? 0 : step > 0 ? -1 : 1, body};
}

std::optional<Counter> FindCounter(const Loop& loop) {
  for (Block* block : loop.blocks) {
    const Node* fork = block->last();
    if (block->loop != &loop || fork->kind != Kind::kIf) continue;
    const bool stays_if_true = loop.Contains(block->successors[0]);
    Block* body = block->successors[stays_if_true ? 0 : 1];
    if (!body->Dominates(loop.latch())) continue;
    const Condition stays = stays_if_true ? fork->condition() : fork->condition().Negated();
    if (const std::optional<Counter> counter = MatchCounter(loop, stays, body)) return counter;
  }
  return {};
}

class RangeCheckRemover {
 public:
  RangeCheckRemover(Graph& graph, const Loop& loop, const Counter& counter)
      : graph_(graph), loop_(loop), counter_(counter) {}

  void Run() {
    for (Block* block : loop_.blocks) {
      graph_.zone().Spend(block->nodes.size());
      // A check that is often passed by, as at the edges of a grid, may well fail at an end.
      if (!counter_.body->Dominates(block) || 2 * block->frequency < counter_.body->frequency)
        continue;
      block->nodes.RemoveIf([&](const Node* node) { return Replace(*node); });
    }
  }

 private:
  // An index as the counter, with its sign, plus a few terms that do not change.
  struct Index {
    struct Term {
      Node* value;
      bool is_negative;
    };
    std::optional<bool> counts_down;
    std::array<Term, 4> terms;
    size_t term_count = 0;
  };

  bool IsFixed(const Node* value) const { return !loop_.Contains(value->block); }

  bool Decompose(Node* value, bool is_negative, Index& index, size_t depth = 0) const {
    if (value == counter_.phi) return !std::exchange(index.counts_down, is_negative).has_value();
    if (IsFixed(value) && index.term_count < index.terms.size()) {
      index.terms[index.term_count++] = {value, is_negative};
      return true;
    }
    return (value->Is(Op::kAddI) || value->Is(Op::kSubI)) && depth < index.terms.size() &&
           Decompose(value->input(0), is_negative, index, depth + 1) &&
           Decompose(value->input(1), is_negative != value->Is(Op::kSubI), index, depth + 1);
  }

  Node* Emit(Op op, Node* left, Node* right = nullptr) {
    Node* node = graph_.NewArithmetic(op, left, right);
    graph_.InsertAtEnd(loop_.preheader(), node);
    return node;
  }

  void Require(const Condition& condition) {
    Node* guard = graph_.NewTest(Kind::kGuard, condition);
    guard->state = state_;
    guard->reason = Reason::kRangeOfLoop;
    graph_.InsertAtEnd(loop_.preheader(), guard);
  }

  void FindEnds() {
    state_ = StateBeforeLoop(graph_, loop_);
    first_ = Emit(Op::kIToL, counter_.phi->input(0));
    last_ = Emit(Op::kAddL, Emit(Op::kIToL, counter_.limit), graph_.Long(counter_.to_last));
    // The counter must not wrap around as it steps past its last value.
    if (counter_.step == -counter_.to_last) return;
    Node* beyond = Emit(Op::kAddL, last_, graph_.Long(counter_.step));
    Require({Test::kEqual, false, beyond, Emit(Op::kIToL, Emit(Op::kLToI, beyond))});
  }

  Node* IndexAt(const Index& index, Node* count) {
    Node* sum = *index.counts_down ? Emit(Op::kNegL, count) : count;
    for (const Index::Term& term : std::span(index.terms).first(index.term_count))
      sum = Emit(term.is_negative ? Op::kSubL : Op::kAddL, sum, Emit(Op::kIToL, term.value));
    return sum;
  }

  bool Replace(const Node& node) {
    Index index;
    if (node.kind != Kind::kGuard || node.test != Test::kBelow || node.is_negated ||
        node.input(0)->type != Type::kInt || !IsFixed(node.input(1)) ||
        !Decompose(node.input(0), false, index) || !index.counts_down) {
      return false;
    }
    if (state_ == nullptr) FindEnds();
    const bool rises = (counter_.step > 0) != *index.counts_down;
    Require({Test::kLess, true, IndexAt(index, rises ? first_ : last_), graph_.Long(0)});
    Require({Test::kLess, false, IndexAt(index, rises ? last_ : first_),
             Emit(Op::kIToL, node.input(1))});
    return true;
  }

  Graph& graph_;
  const Loop& loop_;
  const Counter counter_;
  State* state_ = nullptr;
  Node* first_ = nullptr;
  Node* last_ = nullptr;
};

}  // namespace

void RemoveRangeChecks(Graph& graph, const Job& job) {
  for (const Loop* loop : graph.loops) {
    // The guards cost as much as a few turns' checks.
    const bool is_long = loop->header->frequency >= 4 * loop->preheader()->frequency;
    if (!is_long || !job.MayGuess(*loop->header->nodes[0]->state, Reason::kRangeOfLoop)) continue;
    if (const std::optional<Counter> counter = FindCounter(*loop))
      RangeCheckRemover(graph, *loop, *counter).Run();
  }
}

}  // namespace gangway::jit
