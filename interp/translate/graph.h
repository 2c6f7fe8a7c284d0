// Register code while it is being made. The graph is a list of nodes in the order in which they
// will be laid out. Each node is an instruction or a label, and branches name their targets by
// label.
#ifndef GANGWAY_INTERP_TRANSLATE_GRAPH_H_
#define GANGWAY_INTERP_TRANSLATE_GRAPH_H_

#include <cstdint>
#include <span>
#include <vector>

#include "interp/isa/code.h"

namespace gangway::interp {

enum class Label : uint32_t {};

// An op with its operands, before it has a place in code.
struct Operation {
  const OpInfo& info() const { return InfoOf(op); }

  template <typename Key>
  typename Key::Type Get(Key key) const {
    GW_ASSERT(info().Has(key));
    return operands.Get(key);
  }
  template <typename Key>
  void Set(Key key, typename Key::Type value) {
    GW_ASSERT(info().Has(key));
    operands.Set(key, value);
  }

  Instruction operands{};  // Its handler and its kTarget are left for the encoder.
  Op op = Op::kNop;
};

// Copies the immediates of `from` into an instruction, which other threads may be able to see.
inline void CopyImmediates(const Operation& from, const Instruction& to) {
  ForEachImmediate([&](auto key) {
    if (from.info().Has(key)) Patch(to.Get(key), from.operands.Get(key));
  });
}

struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;
};

// Where in the program a node comes from, and what catches its exceptions. See Site.
struct Origin {
  uint32_t first_catch = kNoCatch;
  uint16_t scope = 0;
  uint16_t bci = 0;
};

struct Node : Operation {
  Node() = default;
  explicit Node(Op node_op, Origin node_origin = {}, Label node_label = {})
      : Operation{.op = node_op}, origin(node_origin), label(node_label) {}

  bool needs_site() const { return is_unlinked || info().Is(kNeedsSite); }
  bool has_target() const { return info().Has(kTarget); }
  Reg reg(size_t i) const { return i == 0 ? operands.a : i == 1 ? operands.b : operands.c; }

  // The node's symbolic reference is not resolved yet. Then `op` gives only its size and its use of
  // registers, and the Link handler picks the real op when the instruction first runs.
  bool is_unlinked = false;
  // Of its result, where the op leaves that open, as for a constant, a load or a call.
  BasicType type = BasicType::kVoid;
  bool is_cold = false;  // It is to be laid out after all that are not.
  Origin origin;
  Label label{};  // The label that it jumps to, or that it is.
  Range list;     // A part of Graph::cases for a switch, and otherwise of Graph::arguments.
};

struct SwitchCase {
  int32_t key;
  Label label;
};

// A register that a call reads as an argument.
struct Argument {
  Reg reg;
  bool is_reference;
};

struct LoopHead {
  Label label;
  uint32_t bci;
};

struct Graph {
  Label NewLabel() { return static_cast<Label>(label_count++); }
  std::span<const SwitchCase> CasesOf(const Node& node) const {
    return IsSwitch(node.op) ? std::span(cases).subspan(node.list.begin, node.list.size)
                             : std::span<const SwitchCase>();
  }
  std::span<const Argument> ArgumentsOf(const Node& node) const {
    return IsSwitch(node.op) ? std::span<const Argument>()
                             : std::span(arguments).subspan(node.list.begin, node.list.size);
  }
  // Visits the labels that a node may go on to, its exception handlers included.
  template <typename Visitor>
  void ForEachTarget(const Node& node, Visitor visit) const {
    if (node.has_target()) visit(node.label);
    for (const SwitchCase& each : CasesOf(node)) visit(each.label);
    if (!node.needs_site()) return;
    for (uint32_t i = node.origin.first_catch; i != kNoCatch; i = catches[i].next)
      visit(catches[i].target);
  }
  // Counts the registers from the first argument, as a reference map does.
  size_t BitOf(Reg reg) const { return SlotNumber(reg) + argument_slots; }

  std::vector<Node> nodes;
  std::vector<SwitchCase> cases;
  std::vector<Argument> arguments;
  std::vector<CatchClauseOf<Class*, Label>> catches;
  std::vector<InlineScopeOf<Method*>> scopes;
  std::vector<LoopHead> loops;
  uint32_t label_count = 0;
  // A measure of the time spent on building the graph, which is limited. It grows by about one for
  // each stack value, exception handler or site that is looked at.
  size_t work = 0;
  bool profiles = false;  // As Code::profiles.
  int argument_slots = 0;
  int frame_slots = 0;
  // If the method's class can be unloaded, the prologue loads the class's mirror into this
  // register, and every later reference map lists it. So a frame keeps its own code alive.
  Reg mirror_register = kNoReg;
  // The receiver's register, unless the method is static or overwrites it.
  Reg fixed_receiver = kNoReg;
};

// A value for each label that the graph has so far.
template <typename T>
class LabelMap {
 public:
  explicit LabelMap(const Graph& graph) : values_(graph.label_count) {}

  decltype(auto) operator[](Label label) { return values_[static_cast<size_t>(label)]; }
  decltype(auto) operator[](Label label) const { return values_[static_cast<size_t>(label)]; }
  void Fill(T value) { values_.assign(values_.size(), value); }
  // Gives a value to the label that the graph has just made.
  void Add(Label label, T value) {
    GW_ASSERT(static_cast<size_t>(label) == values_.size());
    values_.push_back(value);
  }

 private:
  std::vector<T> values_;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_GRAPH_H_
