#include "jit/ir/printer.h"

#include <bit>

#include "base/text.h"

namespace gangway::jit {
namespace {

constexpr std::string_view kKindNames[] = {
#define GW_NAME(name, properties) #name,
    GW_KINDS(GW_NAME)
#undef GW_NAME
};

constexpr std::string_view kMachineOpNames[] = {
    "BitCount", "LeadingZeros", "TrailingZeros", "ReverseBytes", "RotateLeft", "MultiplyHigh",
    "Absolute", "Floor",        "Ceiling",       "Nearest",      "BitsOf",     "FromBits"};
constexpr std::string_view kTestNames[] = {
    "==",          "<",           "<=",       "below",    "overflows +", "overflows -",
    "overflows *", "instance of", "casts to", "class is", "fits"};
constexpr std::string_view kDispatchNames[] = {"", " virtual", " interface", " computed",
                                               " computed virtual"};

// A value's name begins with the letter of its type.
std::string NameOf(const Node* node) {
  if (!node->is_constant()) return Cat("vilfdr"[static_cast<size_t>(node->type)], node -> id);
  switch (node->type) {
    case Type::kRef:
      return "null";
    case Type::kFloat:
      return Format("#%gf", std::bit_cast<float>(static_cast<uint32_t>(node->number)));
    case Type::kDouble:
      return Format("#%gd", std::bit_cast<double>(node->number));
    default:
      return Cat("#", node->number);
  }
}

std::string NameOf(const Condition& condition) {
  return Cat(condition.is_negated ? " not " : " ", NameOf(condition.left), " ",
             kTestNames[static_cast<size_t>(condition.test)], " ",
             condition.type != nullptr ? condition.type->TypeName() : NameOf(condition.right));
}

std::string_view OperationOf(const Node& node) {
  if (node.kind == Kind::kArithmetic) return interp::InfoOf(node.op).name;
  if (node.kind == Kind::kMachine) return kMachineOpNames[static_cast<size_t>(node.machine_op)];
  return kKindNames[static_cast<size_t>(node.kind)];
}

std::string Print(const Node& node) {
  std::string text = node.type == Type::kVoid ? "  " : Cat("  ", NameOf(&node), " = ");
  text += OperationOf(node);
  if (node.kind == Kind::kCall) text += kDispatchNames[static_cast<size_t>(node.dispatch)];
  if (node.callee != nullptr) text += Cat(" ", ShortName(*node.callee));
  if (node.Has(kTests)) {
    text += NameOf(node.condition());
  } else if (node.subject != nullptr) {
    text += Cat(" ", node.subject->TypeName());
  }
  for (const Node* input : node.inputs.subspan(node.Has(kTests) ? 2 : 0))
    text += Cat(" ", NameOf(input));
  if (node.kind == Kind::kParameter || node.kind == Kind::kFrameSlot) text += Cat(" ", node.number);
  if (node.kind == Kind::kLoad || node.kind == Kind::kStore) text += Cat(" +", node.address.offset);
  if (node.kind == Kind::kStore && node.initializes) text += " without barrier";
  if (node.kind == Kind::kGuard || node.kind == Kind::kExit)
    text += Cat(" (", jit::NameOf(node.reason), ")");
  if (node.Has(kEndsBlock)) {
    for (const Block* successor : node.block->successors) text += Cat(" B", successor->id);
  }
  if (node.state != nullptr)
    text += Cat("  ; ", node.state->code->method().name(), " @", node.state->bci);
  return text + "\n";
}

}  // namespace

std::string ShortName(const Method& method) {
  return Cat(method.holder->JavaName(), ".", method.name());
}

std::string Print(const Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += Cat("B", block->id, ":");
    for (const Block* predecessor : block->predecessors) text += Cat(" <B", predecessor->id);
    text += Format(" x%.3g", block->frequency);
    if (block->loop != nullptr) text += Cat(" in loop B", block->loop->header->id);
    text += block->is_cold ? " cold\n" : "\n";
    for (const Node* phi : block->phis) text += Print(*phi);
    for (const Node* node : block->nodes) text += Print(*node);
  }
  return text;
}

}  // namespace gangway::jit
