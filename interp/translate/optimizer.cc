#include "interp/translate/optimizer.h"

#include <algorithm>
#include <optional>

#include "interp/translate/liveness.h"

namespace gangway::interp {
namespace {

constexpr int kMaxHops = 8;
constexpr size_t kMaxLoopTest = 4;

// Rewrites the list of nodes in one pass, and can add labels before any of them.
class Rewriter {
 public:
  explicit Rewriter(Graph& graph)
      : graph_(graph), positions_(graph), added_(graph.nodes.size() + 1) {
    for (size_t i = 0; i < graph.nodes.size(); ++i) {
      if (graph.nodes[i].op == Op::kLabel) positions_[graph.nodes[i].label] = i;
    }
  }

  size_t PositionOf(Label label) const { return positions_[label]; }
  // The position of the first node at or after `position` that is no label.
  size_t Skip(size_t position) const {
    while (position < graph_.nodes.size() && graph_.nodes[position].op == Op::kLabel) ++position;
    return position;
  }
  size_t Target(Label label) const { return Skip(PositionOf(label)); }
  Label LabelBefore(size_t position) {
    if (!added_[position]) {
      added_[position] = graph_.NewLabel();
      positions_.Add(*added_[position], position);
    }
    return *added_[position];
  }

  // `rewrite(i, out)` appends what takes the place of node i.
  template <typename Rewrite>
  void Run(Rewrite rewrite) {
    std::vector<Node> replaced;
    std::vector<size_t> ends;
    for (size_t i = 0; i < graph_.nodes.size(); ++i) {
      rewrite(i, replaced);
      ends.push_back(replaced.size());
    }
    graph_.nodes.clear();
    for (size_t i = 0, next = 0; i < ends.size(); ++i) {
      if (added_[i]) graph_.nodes.emplace_back(Op::kLabel, Origin{}, *added_[i]);
      while (next < ends[i]) graph_.nodes.push_back(replaced[next++]);
    }
  }

 private:
  Graph& graph_;
  LabelMap<size_t> positions_;
  std::vector<std::optional<Label>> added_;
};

Node JumpTo(Label label, Origin origin) { return Node(Op::kJump, origin, label); }

// Makes a branch go where `jump` goes. The jump may be a loop's back edge, which polls. That poll
// must count as the loop's own, and not as one inside an inlined method that the branch came from.
void TakeOverJump(Node& node, const Node& jump) {
  node.label = jump.label;
  node.origin = jump.origin;
}

// Whether `branch` is taken, if that depends only on the register which `constant` has just set.
std::optional<bool> Outcome(const Node& constant, const Node& branch) {
  if (constant.op != Op::kConst || !IsBranch(branch.op) || branch.operands.a != constant.operands.a)
    return {};
  const int32_t value = constant.Get(kConstant32);
  switch (branch.op) {
      // clang-format off
    case Op::kIfEqK:     return value == branch.Get(kConstant32);
    case Op::kIfNeK:     return value != branch.Get(kConstant32);
    case Op::kIfLtK:     return value < branch.Get(kConstant32);
    case Op::kIfGeK:     return value >= branch.Get(kConstant32);
    case Op::kIfNull:    return value == 0;
    case Op::kIfNotNull: return value != 0;
    default:             return {};
      // clang-format on
  }
}

// Inlining leaves jumps to jumps, and results that are at once tested or returned. This takes each
// of those straight to where it leads.
void ThreadJumps(Graph& graph) {
  Rewriter rewriter(graph);
  const std::vector<Node>& nodes = graph.nodes;
  auto follow = [&](size_t position) {
    position = rewriter.Skip(position);
    for (int hops = 0; hops < kMaxHops && nodes[position].op == Op::kJump; ++hops)
      position = rewriter.Target(nodes[position].label);
    return position;
  };
  rewriter.Run([&](size_t i, std::vector<Node>& out) {
    Node node = nodes[i];
    if (node.op == Op::kJump || IsBranch(node.op)) {
      for (int hops = 0; hops < kMaxHops && nodes[rewriter.Target(node.label)].op == Op::kJump;
           ++hops) {
        TakeOverJump(node, nodes[rewriter.Target(node.label)]);
      }
      if (const Node& target = nodes[rewriter.Target(node.label)];
          node.op == Op::kJump && IsReturn(target.op))
        node = target;
    }
    if (node.op == Op::kMove && node.operands.a == node.operands.b) return;
    out.push_back(node);
    if (node.op != Op::kConst && node.op != Op::kMove) return;
    size_t position = follow(i + 1);
    const Node& user = nodes[position];
    if (std::optional<bool> taken = Outcome(node, user)) {
      out.push_back(JumpTo(*taken ? user.label : rewriter.LabelBefore(position + 1), user.origin));
    } else if ((user.op == Op::kReturn || user.op == Op::kReturnRef) &&
               user.operands.a == node.operands.a) {
      Node& shortcut = out.back() = user;
      shortcut.operands.a = node.operands.b;
      if (node.op == Op::kConst) {
        shortcut.op = Op::kReturnK;
        shortcut.Set(kConstant32, node.Get(kConstant32));
      }
    }
  });
}

// Drops the nodes that cannot be reached, and the labels that nothing refers to.
void RemoveUnreachable(Graph& graph) {
  Rewriter rewriter(graph);
  std::vector<bool> reached(graph.nodes.size());
  LabelMap<bool> referred(graph);
  std::vector<size_t> starts = {0};
  // A frame of older code comes in at a loop's head, even if every jump here now passes it by.
  for (const LoopHead& loop : graph.loops) {
    starts.push_back(rewriter.PositionOf(loop.label));
    referred[loop.label] = true;
  }
  while (!starts.empty()) {
    size_t i = starts.back();
    starts.pop_back();
    for (; i < reached.size() && !reached[i]; ++i) {
      reached[i] = true;
      graph.ForEachTarget(graph.nodes[i], [&](Label label) {
        if (!referred[label]) starts.push_back(rewriter.PositionOf(label));
        referred[label] = true;
      });
      if (graph.nodes[i].info().Is(kNoFallThrough)) break;
    }
  }
  rewriter.Run([&](size_t i, std::vector<Node>& out) {
    const Node& node = graph.nodes[i];
    if (reached[i] && (node.op != Op::kLabel || referred[node.label])) out.push_back(node);
  });
}

// Drops the pure nodes whose results are never read.
void RemoveUseless(Graph& graph) {
  Liveness liveness(graph);
  if (!liveness.Solve()) return;
  size_t kept = 0;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    if (!liveness.IsUseless(i)) graph.nodes[kept++] = graph.nodes[i];
  }
  graph.nodes.resize(kept);
}

// Drops jumps to the next node, and turns a branch over a jump into one branch.
void ShortenJumps(Graph& graph) {
  Rewriter rewriter(graph);
  const std::vector<Node>& nodes = graph.nodes;
  size_t absorbed = SIZE_MAX;
  rewriter.Run([&](size_t i, std::vector<Node>& out) {
    Node node = nodes[i];
    auto lands_at = [&](size_t position) {
      return rewriter.Target(node.label) == rewriter.Skip(position);
    };
    if (i == absorbed || ((node.op == Op::kJump || IsBranch(node.op)) && lands_at(i + 1))) return;
    if (IsBranch(node.op) && nodes[i + 1].op == Op::kJump && lands_at(i + 2)) {
      node.op = Negated(node.op);
      TakeOverJump(node, nodes[i + 1]);
      absorbed = i + 1;
    }
    out.push_back(node);
  });
}

// Repeats a loop's test at its end, in place of the jump back to it.
void InvertLoops(Graph& graph) {
  Rewriter rewriter(graph);
  const std::vector<Node>& nodes = graph.nodes;
  // A frame moves on to newer code at the head of a loop, so a loop that may yet
  // cause a new translation keeps passing there.
  std::vector<size_t> counts_before = {0};
  for (const Node& node : nodes)
    counts_before.push_back(counts_before.back() + (node.op == Op::kCount ? 1 : 0));
  rewriter.Run([&](size_t i, std::vector<Node>& out) {
    size_t head = nodes[i].op == Op::kJump ? rewriter.Target(nodes[i].label) : i;
    size_t test = head;
    auto can_repeat = [](const Node& node) {
      return node.op != Op::kLabel && !node.has_target() && !node.info().Is(kNoFallThrough) &&
             !IsCall(node.op);
    };
    while (test < i && test - head < kMaxLoopTest && can_repeat(nodes[test])) ++test;
    bool leaves = test < i && IsBranch(nodes[test].op) &&
                  rewriter.Target(nodes[test].label) == rewriter.Skip(i + 1);
    if (!leaves || counts_before[i] != counts_before[head]) return out.push_back(nodes[i]);
    out.insert(out.end(), &nodes[head], &nodes[test] + 1);
    out.back().op = Negated(nodes[test].op);
    out.back().label = rewriter.LabelBefore(test + 1);
  });
}

bool AccessesPlainField(const Node& node) {
  return AccessOf(node.op) == Access::kGetField || AccessOf(node.op) == Access::kPutField;
}

// The register that is sure not to be null if the node goes on to the next.
std::optional<Reg> Dereferenced(const Node& node) {
  if (AccessesPlainField(node) || AccessOf(node.op) == Access::kGetElement ||
      AccessOf(node.op) == Access::kPutElement || node.op == Op::kArrayLength ||
      node.op == Op::kNullCheck || node.op == Op::kMonitorEnter) {
    return node.operands.b;
  }
  if (node.op == Op::kIfNull || node.op == Op::kIfNotClass || node.op == Op::kIfNotSelects ||
      node.op == Op::kIfNotSubclass) {
    return node.operands.a;
  }
  return {};
}

// Drops the null checks of inlined calls where the same block shows that they must pass.
void RemoveNullChecks(Graph& graph) {
  std::vector<Node>& nodes = graph.nodes;
  std::vector<Reg> non_null;
  size_t kept = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    if (node.op == Op::kNullCheck) {
      Reg reg = node.operands.b;
      if (reg == graph.fixed_receiver || std::ranges::find(non_null, reg) != non_null.end())
        continue;
      // A field access can fail only on null, so it can do the check itself. It takes over the
      // check's origin, so that the exception comes from the same place.
      Node& next = nodes[i + 1];
      if (AccessesPlainField(next) && !next.is_unlinked && next.operands.b == reg) {
        next.origin = node.origin;
        continue;
      }
    }
    constexpr size_t kMaxFacts = 32;
    if (node.op == Op::kLabel || non_null.size() > kMaxFacts) non_null.clear();
    if (std::optional<Reg> reg = Dereferenced(node)) non_null.push_back(*reg);
    if (IsCall(node.op))
      std::erase_if(non_null, [&](Reg reg) { return reg >= node.operands.first_argument(); });
    if (node.info().writes()) std::erase(non_null, node.operands.a);
    if (node.op == Op::kNew || node.op == Op::kNewArray) non_null.push_back(node.operands.a);
    nodes[kept++] = node;
  }
  nodes.resize(kept);
}

}  // namespace

void Optimize(Graph& graph) {
  for (int round = 0; round < 2; ++round) {
    ThreadJumps(graph);
    RemoveUnreachable(graph);
    RemoveUseless(graph);
    ShortenJumps(graph);
  }
  RemoveUnreachable(graph);
  RemoveNullChecks(graph);
  InvertLoops(graph);
  RemoveUnreachable(graph);
}

}  // namespace gangway::interp
