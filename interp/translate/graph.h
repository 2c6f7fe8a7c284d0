// Register code while it is being made: a list of nodes, with labels for targets.
#ifndef GANGWAY_INTERP_TRANSLATE_GRAPH_H_
#define GANGWAY_INTERP_TRANSLATE_GRAPH_H_

#include <cstdint>
#include <span>
#include <vector>

#include "interp/isa/code.h"

namespace gangway::interp {

using Label = uint32_t;

struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;
};

// Where in the program a node comes from, and what catches its exceptions.
struct Origin {
  uint32_t first_catch = kNoCatch;
  uint16_t scope = 0;
  uint16_t bci = 0;
};

struct Node {
  const OpInfo& info() const { return InfoOf(op); }
  bool stops() const { return is_unlinked || info().Is(kStops); }
  Reg& reg(size_t i) { return i == 0 ? operands.a : i == 1 ? operands.b : operands.c; }
  Reg reg(size_t i) const { return const_cast<Node*>(this)->reg(i); }

  Op op = Op::kNop;
  // `op` gives only its form; the Link handler picks the real one on its first run.
  bool is_unlinked = false;
  bool is_cold = false;
  Origin origin;
  Label label = 0;  // That it jumps to, or that it is.
  Range list;       // Into Graph::cases for a switch, else Graph::arguments.
  Instruction operands{};
};

struct SwitchCase {
  int32_t key;
  Label label;
};

struct Argument {
  Reg reg;
  bool is_reference;
};

struct LoopHead {
  Label label;
  uint32_t bci;
};

struct Graph {
  Label NewLabel() { return label_count++; }
  std::span<const SwitchCase> CasesOf(const Node& node) const {
    return IsSwitch(node.op) ? std::span(cases).subspan(node.list.begin, node.list.size)
                             : std::span<const SwitchCase>();
  }
  std::span<const Argument> ArgumentsOf(const Node& node) const {
    return IsSwitch(node.op) ? std::span<const Argument>()
                             : std::span(arguments).subspan(node.list.begin, node.list.size);
  }
  // The labels that a node may go on to, its exception handlers included.
  template <typename Visitor>
  void ForEachTarget(const Node& node, Visitor visit) const {
    if (node.info().has_jump) visit(node.label);
    for (const SwitchCase& each : CasesOf(node)) visit(each.label);
    if (!node.stops()) return;
    for (uint32_t i = node.origin.first_catch; i != kNoCatch; i = catches[i].next)
      visit(catches[i].target);
  }

  std::vector<Node> nodes;
  std::vector<SwitchCase> cases;
  std::vector<Argument> arguments;
  std::vector<CatchClause> catches;
  std::vector<InlineScope> scopes;
  std::vector<LoopHead> loops;
  Label label_count = 0;
  // About one for each operand, handler or site that its making has looked at.
  size_t work = 0;
  int argument_slots = 0;
  int frame_slots = 0;
  // Holds the mirror of a class that can be unloaded, from the first instruction
  // on. kCallerSlot when there is none.
  Reg pin = kCallerSlot;
  // The receiver, if it is never overwritten; else kCallerSlot.
  Reg fixed_receiver = kCallerSlot;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_GRAPH_H_
