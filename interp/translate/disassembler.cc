#include "interp/translate/disassembler.h"

#include <algorithm>
#include <vector>

#include "runtime/classfile/bytecodes.h"
#include "runtime/object/class.h"

namespace gangway::interp {
namespace {

constexpr size_t kLeftColumn = 52;

// The arguments are a0, a1 and so on, and the slots above the frame's header r0, r1 and so on.
std::string NameOf(const Graph& graph, Reg reg) {
  const int slot = SlotNumber(reg);
  return slot < 0 ? Cat("a", slot + graph.argument_slots) : Cat("r", slot - kHeaderSlots);
}

std::string NameOf(Label label) { return Cat("L", static_cast<uint32_t>(label)); }

// The one immediate that says most about the node, or nothing. Addresses are never shown.
std::string FormatImmediate(const JavaThread& thread, const Node& node) {
  const OpInfo& info = node.info();
  if (node.is_unlinked) return "unlinked";
  if (info.Has(kCallee)) {
    const auto& callee = thread.Metadata<Method>(node.Get(kCallee));
    return Cat(callee.holder->JavaName(), ".", callee.name());
  }
  if (info.Has(kClassId)) return thread.Metadata<Class>(node.Get(kClassId)).TypeName();
  std::string number;
  auto format_numbers = [&](auto... keys) {
    ((info.Has(keys) ? void(number = Cat("#", static_cast<int64_t>(node.Get(keys)))) : void()),
     ...);
  };
  format_numbers(kConstant32, kConstant64, kFirstKey, kFieldOffset, kExpectedClass, kExpectedMethod,
                 kCountdown, kHoldEffect);
  return number;
}

std::string Format(const JavaThread& thread, const Graph& graph, const Node& node) {
  if (node.op == Op::kLabel) return NameOf(node.label) + ":";
  const OpInfo& info = node.info();
  std::vector<std::string> parts;
  for (size_t i = 0; i < kRegisterOperands; ++i) {
    const RegisterUse::Role role = info.registers[i].role;
    if (role == RegisterUse::kResult || role == RegisterUse::kInput)
      parts.push_back(NameOf(graph, node.reg(i)));
  }
  for (Argument argument : graph.ArgumentsOf(node))
    parts.push_back(Cat("(", NameOf(graph, argument.reg), ")"));
  if (std::string immediate = FormatImmediate(thread, node); !immediate.empty())
    parts.push_back(std::move(immediate));
  for (const SwitchCase& each : graph.CasesOf(node))
    parts.push_back(Cat(each.key, ": ", NameOf(each.label)));
  if (node.has_target()) parts.push_back(NameOf(node.label));
  std::string text = Cat("  ", info.name);
  for (size_t i = 0; i < parts.size(); ++i) text += Cat(i == 0 ? " " : ", ", parts[i]);
  if (node.origin.scope != 0)
    text += Cat("  ; in ", graph.scopes[node.origin.scope].method->name());
  return text;
}

}  // namespace

bool IsNamedBy(const Method& method, std::string_view pattern) {
  const std::string type = method.holder->JavaName();
  return pattern == type || pattern == Cat(type, ".", method.name());
}

bool IsDisassembled(const Options& options, const Method& method) {
  if (!options.disassemble) return false;
  if (!options.disassemble_pattern.empty()) return IsNamedBy(method, options.disassemble_pattern);
  if (method.holder->Has(Class::kTrusted)) return false;
  // The library's tools, such as the compiler that runs a source file, are not trusted either.
  const Module* module = method.holder->package->module;
  return module == nullptr || !module->location.get().starts_with("jrt:");
}

std::string Disassemble(const JavaThread& thread, const Graph& graph, int revision) {
  const Method& method = *graph.scopes[0].method;
  std::vector<std::string> left;
  std::span<const uint8_t> code =
      method.has_bytecode() ? method.bytecode().code() : std::span<const uint8_t>();
  for (uint32_t bci = 0; bci < code.size(); bci += classfile::Decode(code, bci).length) {
    left.push_back(
        Cat("  ", bci, ": ", classfile::FormatInstruction(method.holder->pool(), code, bci)));
  }
  std::string text =
      Cat(method.Describe(), revision == 0 ? "" : Cat(", optimised (", revision, ")"), "\n");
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
