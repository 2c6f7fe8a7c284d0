#include "interp/translate/disassembler.h"

#include <algorithm>
#include <vector>

#include "runtime/classfile/bytecodes.h"
#include "runtime/object/class.h"

namespace gangway::interp {
namespace {

constexpr size_t kLeftColumn = 52;

// Arguments are a0, a1...; the slots above the frame's header are r0, r1...
std::string NameOf(const Graph& graph, int reg) {
  return reg < 0 ? Cat("a", reg + graph.argument_slots) : Cat("r", reg - kHeaderSlots);
}

std::string Format(const JavaThread& thread, const Graph& graph, const Node& node) {
  if (node.op == Op::kLabel) return Cat("L", node.label, ":");
  const OpInfo& info = node.info();
  std::vector<std::string> parts;
  for (size_t i = 0; i < kRegisterOperands; ++i) {
    if (info.registers[i] != '-' && info.registers[i] != 'n')
      parts.push_back(NameOf(graph, node.reg(i)));
  }
  for (Argument argument : graph.ArgumentsOf(node))
    parts.push_back(Cat("(", NameOf(graph, argument.reg), ")"));
  if (node.is_unlinked) {
    parts.emplace_back("unlinked");
  } else if ((node.op >= Op::kCall && node.op <= Op::kCallInterface) ||
             node.op == Op::kCallNative) {
    const Method* callee = &thread.Metadata<Method>(node.operands.method);
    parts.push_back(Cat(callee->holder->JavaName(), ".", callee->name()));
  } else if (info.Has('k') && info.Has('l') && !IsSwitch(node.op) && node.op != Op::kIfNotSelects) {
    parts.push_back(thread.Metadata<Class>(node.operands.k).TypeName());
  } else if (info.Has('k')) {
    parts.push_back(Cat("#", node.operands.k));
  } else if (info.Has('W') && info.Is(kPure) && node.op != Op::kLoadRoot) {
    parts.push_back(Cat("#", static_cast<int64_t>(node.operands.wide)));
  }
  for (const SwitchCase& each : graph.CasesOf(node))
    parts.push_back(Cat(each.key, ": L", each.label));
  if (info.has_jump) parts.push_back(Cat("L", node.label));
  std::string text = Cat("  ", info.name);
  for (size_t i = 0; i < parts.size(); ++i) text += Cat(i == 0 ? " " : ", ", parts[i]);
  if (node.origin.scope != 0)
    text += Cat("  ; in ", graph.scopes[node.origin.scope].method->name());
  return text;
}

}  // namespace

std::string Disassemble(const JavaThread& thread, const Graph& graph, int generation) {
  const Method& method = *graph.scopes[0].method;
  std::vector<std::string> left;
  std::span<const uint8_t> code =
      method.has_bytecode() ? method.bytecode().code() : std::span<const uint8_t>();
  for (uint32_t bci = 0; bci < code.size(); bci += classfile::Decode(code, bci).length) {
    left.push_back(
        Cat("  ", bci, ": ", classfile::FormatInstruction(method.holder->pool(), code, bci)));
  }
  std::string text =
      Cat(method.Describe(), generation == 0 ? "" : Cat(", optimised (", generation, ")"), "\n");
  for (size_t row = 0; row < std::max(left.size(), graph.nodes.size()); ++row) {
    std::string line = row < left.size() ? left[row] : "";
    line.resize(std::max(line.size() + 1, kLeftColumn), ' ');
    text +=
        Cat(line, "|",
            row < graph.nodes.size() ? " " + Format(thread, graph, graph.nodes[row]) : "", "\n");
  }
  return text + "\n";
}

}  // namespace gangway::interp
