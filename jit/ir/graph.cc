#include "jit/ir/graph.h"

namespace gangway::jit {
namespace {

const Block* AncestorAt(const Block* block, uint32_t depth) {
  while (block->depth > depth)
    block = block->far_dominator->depth >= depth ? block->far_dominator : block->dominator;
  return block;
}

Block* CommonDominator(Block* first, const Block* second) {
  while (!first->Dominates(second))
    first = first->far_dominator->Dominates(second) ? first->dominator : first->far_dominator;
  return first;
}

// The far dominators form a skew-binary list: two jumps of equal length merge into one.
void SetDominator(Block* block, Block* dominator) {
  Block* far = dominator->far_dominator;
  const bool merges = dominator->depth - far->depth == far->depth - far->far_dominator->depth;
  block->dominator = dominator;
  block->depth = dominator->depth + 1;
  block->far_dominator = merges ? far->far_dominator : dominator;
}

}  // namespace

std::string_view NameOf(Reason reason) {
  constexpr std::string_view kNames[] = {"exception",     "leaf declined",    "request",
                                         "invalidated",   "stress",           "untaken branch",
                                         "never run",     "other receiver",   "hoisted guard",
                                         "range of loop", "unusual arguments"};
  static_assert(std::size(kNames) == static_cast<size_t>(Reason::kUnusualArguments) + 1);
  return kNames[static_cast<size_t>(reason)];
}

Type TypeOf(interp::ValueType type) {
  switch (type) {
      // clang-format off
    case interp::ValueType::kInt:    return Type::kInt;
    case interp::ValueType::kLong:   return Type::kLong;
    case interp::ValueType::kFloat:  return Type::kFloat;
    case interp::ValueType::kDouble: return Type::kDouble;
    case interp::ValueType::kRef:    return Type::kRef;
    default:                         return Type::kVoid;
      // clang-format on
  }
}

bool Block::Dominates(const Block* other) const { return AncestorAt(other, depth) == this; }

Node* Graph::NewNode(Kind kind, Type type, std::span<Node* const> inputs) {
  constexpr uint32_t kMostNodes = 60'000;
  if (node_count_ == kMostNodes) zone_.GiveUp("it is too large");
  zone_.Spend(16);
  Node* node = zone_.New<Node>(kind, type);
  node->id = node_count_++;
  node->inputs = zone_.Copy(inputs);
  return node;
}

Node* Graph::NewArithmetic(Op op, Node* left, Node* right) {
  const Type type = TypeOf(interp::InfoOf(op).registers[0].type);
  Node* node = right != nullptr ? NewNode(Kind::kArithmetic, type, {left, right})
                                : NewNode(Kind::kArithmetic, type, {left});
  node->op = op;
  return node;
}

Node* Graph::NewTest(Kind kind, const Condition& condition, Node* if_true, Node* if_false) {
  Node* node = if_true != nullptr
                   ? NewNode(kind, if_true->type, {nullptr, nullptr, if_true, if_false})
                   : NewNode(kind, Type::kVoid, {nullptr, nullptr});
  node->set_condition(condition);
  return node;
}

Node* Graph::Constant(Type type, int64_t bits) {
  if (type == Type::kInt) bits = static_cast<int32_t>(bits);
  if (type == Type::kFloat) bits = static_cast<uint32_t>(bits);
  const uint64_t key = static_cast<uint64_t>(bits) * 8 + static_cast<uint64_t>(type);
  Node*& known = constants_[key * 0x9e3779b97f4a7c15U >> 56];
  if (known != nullptr && known->type == type && known->number == bits) return known;
  known = NewNode(Kind::kConstant, type);
  known->number = bits;
  if (type == Type::kInt) known->facts = Facts::Between(bits, bits);
  return known;
}

Block* Graph::NewBlock(std::span<Block* const> predecessors, float frequency) {
  zone_.Spend(32);
  auto* block = zone_.New<Block>();
  block->id = block_count_++;
  block->frequency = frequency;
  block->far_dominator = block;
  for (Block* predecessor : predecessors) AddEdge(predecessor, block);
  FindDominator(block);
  blocks.Add(zone_, block);
  return block;
}

void Graph::FindDominator(Block* block) {
  Block* dominator = nullptr;
  for (Block* predecessor : block->forward_predecessors())
    dominator = dominator == nullptr ? predecessor : CommonDominator(dominator, predecessor);
  if (dominator != nullptr) SetDominator(block, dominator);
}

void Graph::Append(Block* block, Node* node) {
  node->block = block;
  const bool is_phi = node->kind == Kind::kPhi || node->kind == Kind::kParameter;
  (is_phi ? block->phis : block->nodes).Add(zone_, node);
}

void Graph::InsertAtEnd(Block* block, Node* node) {
  Node* last = block->nodes.TakeLast();
  Append(block, node);
  Append(block, last);
}

void Graph::AddEdge(Block* from, Block* to) {
  from->successors.Add(zone_, to);
  to->predecessors.Add(zone_, from);
}

void Graph::RemoveEdge(Block* from, Block* to) {
  const size_t index = std::ranges::find(to->predecessors, from) - to->predecessors.begin();
  to->predecessors.RemoveAt(index);
  for (Node* phi : to->phis) {
    std::copy(phi->inputs.begin() + index + 1, phi->inputs.end(), phi->inputs.begin() + index);
    phi->inputs = phi->inputs.first(phi->inputs.size() - 1);
  }
  from->successors.RemoveIf([&](Block* each) { return each == to; });
}

}  // namespace gangway::jit
