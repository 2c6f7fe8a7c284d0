#include "interp/translate/liveness.h"

#include <algorithm>

#include "interp/isa/code.h"

namespace gangway::interp {
namespace {

// Limits, in words of state. The largest real methods take a thousandth of these.
constexpr size_t kMaxMemory = size_t{4} << 20;
constexpr size_t kMaxWork = size_t{200} << 20;

size_t WordsOfFrame(const Graph& graph) {
  return (graph.argument_slots + graph.frame_slots + 63) / 64;
}

size_t WordsOfState(const Graph& graph) {
  return (graph.nodes.size() + size_t{2} * graph.label_count) * WordsOfFrame(graph);
}

}  // namespace

size_t Liveness::BytesFor(const Graph& graph) {
  return std::min(WordsOfState(graph), kMaxMemory) * sizeof(uint64_t);
}

Liveness::Liveness(const Graph& graph, bool keeps_all)
    : graph_(graph), words_(WordsOfFrame(graph)), keeps_all_(keeps_all), was_read_(graph) {}

bool Liveness::Solve() {
  if (WordsOfState(graph_) > kMaxMemory) return false;
  at_labels_.assign(size_t{2} * graph_.label_count * words_, 0);
  references_.resize(graph_.nodes.size() * words_);
  if (keeps_all_) live_.resize(references_.size());
  primitives_.resize(graph_.nodes.size());
  useless_.resize(graph_.nodes.size());
  while (Sweep() && work_ <= kMaxWork) {
  }
  return work_ <= kMaxWork;
}

// One backward pass. True if another is needed, because a label's state grew after a back edge had
// read it.
bool Liveness::Sweep() {
  was_read_.Fill(false);
  std::vector<uint64_t> state(2 * words_);
  bool changed = false;
  for (size_t i = graph_.nodes.size(); i-- > 0 && work_ <= kMaxWork;) {
    const Node& node = graph_.nodes[i];
    if (node.op == Op::kLabel) {
      uint64_t* known = StateAt(node.label);
      changed =
          changed || (was_read_[node.label] && !std::equal(state.begin(), state.end(), known));
      std::ranges::copy(state, known);
    } else {
      Transfer(node, i, state);
    }
    constexpr uint64_t kBeyond = uint64_t{1} << kLastPrimitiveBit;
    uint64_t primitives = 0;
    for (size_t word = 0; word < words_; ++word) {
      references_[i * words_ + word] = state[words_ + word];
      if (keeps_all_) live_[i * words_ + word] = state[word];
      const uint64_t live = state[word] & ~state[words_ + word];
      const uint64_t near = word == 0 ? live % kBeyond : 0;
      primitives |= near | (live != near ? kBeyond : 0);
    }
    primitives_[i] = static_cast<uint16_t>(primitives);
    work_ += words_;
  }
  return changed;
}

void Liveness::Merge(State state, Label label) {
  was_read_[label] = true;
  const uint64_t* known = StateAt(label);
  for (size_t word = 0; word < state.size(); ++word) state[word] |= known[word];
  work_ += words_;
}

// Turns the state after a node into the state before it.
void Liveness::Transfer(const Node& node, size_t index, State state) {
  auto place = [&](Reg reg, bool as_reference) {
    const size_t bit = graph_.BitOf(reg);
    return std::pair(&state[bit / 64 + (as_reference ? words_ : 0)], uint64_t{1} << bit % 64);
  };
  auto take = [&](Reg reg, bool as_reference) {
    auto [word, mask] = place(reg, as_reference);
    bool was_live = (*word & mask) != 0;
    *word &= ~mask;
    return was_live;
  };
  auto read = [&](Reg reg, bool as_reference) {
    for (bool set : {false, as_reference}) {
      auto [word, mask] = place(reg, set);
      *word |= mask;
    }
  };

  const OpInfo& info = node.info();
  if (info.Is(kNoFallThrough)) std::ranges::fill(state, 0);
  // The receiver is always live. What is known about it lets one translation drop a use that a
  // later one keeps, and a frame that moves to the later one must still have it.
  if (graph_.fixed_receiver != kNoReg) read(graph_.fixed_receiver, true);
  bool writes_reference = false;
  if (info.writes()) {
    bool is_read = take(node.operands.a, false) || node.operands.a == graph_.mirror_register;
    writes_reference = take(node.operands.a, true);
    useless_[index] = !is_read && info.Is(kPure) && !node.is_unlinked;
    if (useless_[index]) return;
  }
  // No node both writes and jumps, and one that throws has written nothing. So what its targets
  // need is live before it, even in the register of its result.
  graph_.ForEachTarget(node, [&](Label label) { Merge(state, label); });
  for (size_t i = 0; i < kRegisterOperands; ++i) {
    const auto [role, type] = info.registers[i];
    if (role == RegisterUse::kInput)
      read(node.reg(i), type == ValueType::kRef || (type == ValueType::kAny && writes_reference));
  }
  for (Argument argument : graph_.ArgumentsOf(node)) read(argument.reg, argument.is_reference);
}

}  // namespace gangway::interp
