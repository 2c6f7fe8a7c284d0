#include "interp/translate/graph_checker.h"

#include <bit>

#include "interp/translate/arguments.h"

namespace gangway::interp {
namespace {

bool IsInFrame(const Graph& graph, Reg reg) {
  const int slot = SlotNumber(reg);
  return slot < 0 ? slot >= -graph.argument_slots
                  : slot >= kHeaderSlots && slot < graph.frame_slots;
}

void CheckRegisters(const Graph& graph, const Node& node) {
  for (size_t i = 0; i < kRegisterOperands; ++i) {
    const RegisterUse use = node.info().registers[i];
    if (use.is_read() || use.role == RegisterUse::kResult) GW_CHECK(IsInFrame(graph, node.reg(i)));
  }
  for (Argument argument : graph.ArgumentsOf(node)) GW_CHECK(IsInFrame(graph, argument.reg));
}

void CheckControlFlow(const Graph& graph) {
  LabelMap<bool> is_placed(graph);
  for (const Node& node : graph.nodes) {
    if (node.op == Op::kLabel) {
      GW_CHECK(!is_placed[node.label] && "a label has one place");
      is_placed[node.label] = true;
    }
    // Nothing else would let a time limit or a pause reach a thread in a loop.
    if (node.has_target() && !IsSwitch(node.op) && is_placed[node.label])
      GW_CHECK(node.needs_site() && "a backward branch polls");
  }
  for (const Node& node : graph.nodes) {
    if (node.has_target()) GW_CHECK(is_placed[node.label]);
    for (const SwitchCase& each : graph.CasesOf(node)) GW_CHECK(is_placed[each.label]);
  }
  GW_CHECK(graph.nodes.back().info().Is(kNoFallThrough));
}

// Any other slot in the first reference map would be read as a reference without having been
// written, and the collector would follow whatever an earlier frame left there.
void CheckEntryMap(const Graph& graph, const Liveness& liveness) {
  const Method& method = *graph.scopes[0].method;
  const std::span<const uint64_t> map = liveness.ReferencesAt(0);
  int unexplained = 0;
  for (uint64_t word : map) unexplained += std::popcount(word);
  ForEachArgument(method.descriptor(), !method.is_static(), [&](int slot, bool is_reference) {
    if (is_reference && (map[slot / 64] >> slot % 64 & 1) != 0) --unexplained;
  });
  GW_CHECK(unexplained == 0 && "at its start, a method's only references are arguments");
}

}  // namespace

void CheckGraph(const Graph& graph, const Liveness& liveness) {
  for (const Node& node : graph.nodes) CheckRegisters(graph, node);
  CheckControlFlow(graph);
  CheckEntryMap(graph, liveness);
}

}  // namespace gangway::interp
