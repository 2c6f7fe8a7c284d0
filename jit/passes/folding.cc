#include "jit/passes/folding.h"

#include <bit>

#include "interp/exec/handlers.h"

namespace gangway::jit {
namespace {

bool IsInteger(const Node* node) { return node->type == Type::kInt || node->type == Type::kLong; }
int BitsOf(Type type) { return type == Type::kInt ? 32 : 64; }
Op Pick(const Node* node, Op for_int, Op for_long) {
  return node->type == Type::kInt ? for_int : for_long;
}
int64_t WrappingSum(int64_t x, int64_t y) {
  return static_cast<int64_t>(static_cast<uint64_t>(x) + static_cast<uint64_t>(y));
}
int64_t WrappingNegation(int64_t x) { return static_cast<int64_t>(-static_cast<uint64_t>(x)); }
bool IsPowerOfTwo(int64_t x) { return x > 0 && std::has_single_bit(static_cast<uint64_t>(x)); }
int Log2(int64_t x) { return std::countr_zero(static_cast<uint64_t>(x)); }

// x << n | x >>> -n, for a constant n.
Node* RewriteRotation(Graph& graph, Node* node) {
  Node* up = node->input(0);
  Node* down = node->input(1);
  const Op shift_up = Pick(node, Op::kShlI, Op::kShlL);
  if (!up->Is(shift_up)) std::swap(up, down);
  if (!up->Is(shift_up) || !down->Is(Pick(node, Op::kUshrI, Op::kUshrL)) ||
      up->input(0) != down->input(0) || !up->input(1)->is_constant() ||
      !down->input(1)->is_constant() || up->input(1)->number % BitsOf(node->type) == 0 ||
      (up->input(1)->number + down->input(1)->number) % BitsOf(node->type) != 0) {
    return node;
  }
  Node* rotation = graph.NewNode(Kind::kMachine, node->type, up->inputs);
  rotation->machine_op = MachineOp::kRotateLeft;
  return rotation;
}

Node* RewriteWithConstant(Graph& graph, Node* node, const Facts& left) {
  Node* x = node->input(0);
  const int64_t k = node->input(1)->number;
  auto with = [&](Op for_int, Op for_long, int64_t constant) {
    return graph.NewArithmetic(Pick(node, for_int, for_long), x, graph.Constant(x->type, constant));
  };
  switch (node->op) {
    case Op::kAddI:
    case Op::kAddL:
      if (x->Is(node->op) && x->input(1)->is_constant()) {
        return graph.NewArithmetic(node->op, x->input(0),
                                   graph.Constant(x->type, WrappingSum(k, x->input(1)->number)));
      }
      return k == 0 ? x : node;
    case Op::kSubI:
    case Op::kSubL:
      return with(Op::kAddI, Op::kAddL, WrappingNegation(k));
    case Op::kMulI:
    case Op::kMulL:
      if (k == 0) return node->input(1);
      if (!IsPowerOfTwo(k)) return node;
      return graph.NewArithmetic(Pick(node, Op::kShlI, Op::kShlL), x, graph.Int(Log2(k)));
    case Op::kDivI:
    case Op::kDivL:
      if (k == 1) return x;
      if (k == -1) return graph.NewArithmetic(Pick(node, Op::kNegI, Op::kNegL), x);
      if (node->type == Type::kLong || left.least < 0 || !IsPowerOfTwo(k)) return node;
      return with(Op::kShrI, Op::kNone, Log2(k));
    case Op::kRemI:
    case Op::kRemL:
      if (k == 1 || k == -1) return graph.Constant(node->type, 0);
      if (node->type == Type::kLong || left.least < 0 || !IsPowerOfTwo(k)) return node;
      return with(Op::kAndI, Op::kNone, k - 1);
    case Op::kAndI:
      if (left.least >= 0 && left.most <= k && IsPowerOfTwo(k + 1)) return x;
      [[fallthrough]];
    case Op::kAndL:
      return k == -1 ? x : k == 0 ? node->input(1) : node;
    case Op::kOrI:
    case Op::kOrL:
    case Op::kXorI:
    case Op::kXorL:
      return k == 0 ? x : node;
    case Op::kShlI:
    case Op::kShlL:
    case Op::kShrI:
    case Op::kShrL:
    case Op::kUshrI:
    case Op::kUshrL:
      return k % BitsOf(node->type) == 0 ? x : node;
    default:
      return node;
  }
}

Node* RewriteConversion(Node* node, const Facts& left) {
  auto unless_within = [&](int32_t least, int32_t most) {
    return left.least >= least && left.most <= most ? node->input(0) : node;
  };
  switch (node->op) {
      // clang-format off
    case Op::kIToByte:  return unless_within(INT8_MIN, INT8_MAX);
    case Op::kIToChar:  return unless_within(0, UINT16_MAX);
    case Op::kIToShort: return unless_within(INT16_MIN, INT16_MAX);
    case Op::kLToI:     return node->input(0)->Is(Op::kIToL) ? node->input(0)->input(0) : node;
    default:            return node;
      // clang-format on
  }
}

std::optional<bool> JudgeLess(const Facts& left, const Facts& right) {
  if (left.most < right.least) return true;
  if (left.least >= right.most) return false;
  return {};
}

std::optional<bool> JudgeNumbers(const Condition& condition, const Facts& left,
                                 const Facts& right) {
  const Node* x = condition.left;
  const Node* y = condition.right;
  if (!IsInteger(x)) return {};
  if (x == y) return condition.test == Test::kEqual;
  if (x->is_constant() && y->is_constant()) {
    if (condition.test == Test::kEqual) return x->number == y->number;
    if (condition.test == Test::kLess) return x->number < y->number;
    return static_cast<uint64_t>(x->number) < static_cast<uint64_t>(y->number);
  }
  if (x->type != Type::kInt) return {};
  if (condition.test == Test::kLess) return JudgeLess(left, right);
  if (condition.test == Test::kBelow)
    return left.least >= 0 && right.least >= 0 ? JudgeLess(left, right) : std::nullopt;
  if (left.most < right.least || right.most < left.least) return false;
  if (left.least == left.most && right.least == right.most) return true;
  return {};
}

std::optional<bool> JudgeSameObject(const Condition& condition, const Facts& left,
                                    const Facts& right) {
  const bool with_null = condition.right->is_constant();
  if (condition.left == condition.right || (with_null && condition.left->is_constant()))
    return true;
  if (with_null) return left.is_non_null ? std::optional(false) : std::nullopt;
  const bool differ = left.is_exact && right.is_exact && left.type != right.type &&
                      (left.is_non_null || right.is_non_null);
  return differ ? std::optional(false) : std::nullopt;
}

// Whether the object is an instance of `type`, on the assumption that it is not null.
std::optional<bool> JudgeInstance(const Facts& object, const Class& type) {
  if (type.super == nullptr) return true;
  if (object.type == nullptr) return {};
  if (object.type->IsSubtypeOf(type)) return true;
  return object.is_exact ? std::optional(false) : std::nullopt;
}

std::optional<bool> JudgeType(const Condition& condition, const Facts& object, const Class& type) {
  const bool of_null = condition.test != Test::kInstanceOf;
  if (condition.left->is_constant()) return of_null;
  const std::optional<bool> of_object = JudgeInstance(object, type);
  return object.is_non_null || of_object == of_null ? of_object : std::nullopt;
}

}  // namespace

Node* Evaluate(Graph& graph, const Job& job, const Node& node) {
  const interp::OpInfo& info = interp::InfoOf(node.op);
  if (info.Is(interp::kNeedsSite) && node.input(1)->number == 0) return nullptr;
  // The op's own handler runs on a frame of three slots, and the Exit that follows it returns here.
  const interp::HandlerTable& handlers = interp::HandlersFor(job.thread.collector);
  std::array<Slot, 3> frame{};
  for (size_t i = 0; i < node.inputs.size(); ++i) frame[i + 1] = Slot::Of(node.input(i)->number);
  std::array<interp::Instruction, 2> code{};
  code[0] = {handlers.Of(node.op), interp::RegAt(0), interp::RegAt(1), interp::RegAt(2)};
  interp::Patch(code[0].After(info.size)->handler, handlers.Of(Op::kExit));
  code[0].handler(code.data(), frame.data(), job.thread);
  return graph.Constant(node.type, frame[0].As<int64_t>());
}

Node* Rewrite(Graph& graph, Node* node, const Facts& left) {
  if (node->inputs.size() == 1) return RewriteConversion(node, left);
  if (!IsInteger(node->input(0))) return node;
  if (node->input(1)->is_constant()) return RewriteWithConstant(graph, node, left);
  if (interp::InfoOf(node->op).Is(interp::kCommutes) && node->input(0)->is_constant())
    return graph.NewArithmetic(node->op, node->input(1), node->input(0));
  const bool may_rotate = node->op == Pick(node, Op::kOrI, Op::kOrL);
  return may_rotate ? RewriteRotation(graph, node) : node;
}

Facts BoundsOf(const Node& node, const Facts& left, const Facts& right) {
  const int64_t least = left.least;
  const int64_t most = left.most;
  const bool is_exact = right.least == right.most;
  const int shift = right.least & 31;
  switch (node.op) {
    case Op::kAddI:
      return Facts::Between(least + right.least, most + right.most);
    case Op::kSubI:
      return Facts::Between(least - right.most, most - right.least);
    case Op::kMulI:
      return least >= 0 && right.least >= 0 ? Facts::Between(least * right.least, most * right.most)
                                            : Facts();
    case Op::kAndI:
      if (least < 0 && right.least < 0) return {};
      return Facts::Between(0, std::min(least >= 0 ? left.most : INT32_MAX,
                                        right.least >= 0 ? right.most : INT32_MAX));
    case Op::kOrI:
    case Op::kXorI:
      if (least < 0 || right.least < 0) return {};
      return Facts::Between(0, std::bit_ceil(static_cast<uint64_t>(most | right.most) + 1) - 1);
    case Op::kShlI:
      return is_exact && least >= 0 ? Facts::Between(least << shift, most << shift) : Facts();
    case Op::kUshrI:
      if (least < 0) return is_exact ? Facts::Between(0, UINT32_MAX >> shift) : Facts();
      [[fallthrough]];
    case Op::kShrI:
      return is_exact ? Facts::Between(least >> shift, most >> shift)
                      : Facts::Between(std::min<int64_t>(least, 0), std::max<int64_t>(most, 0));
    case Op::kDivI:
      return least >= 0 && right.least > 0 ? Facts::Between(0, most / right.least) : Facts();
    case Op::kRemI:
      if (right.least < 0 || right.most == 0) return {};
      return Facts::Between(least >= 0 ? 0 : 1 - right.most, right.most - 1);
    case Op::kMinI:
      return Facts::Between(std::min(left.least, right.least), std::min(left.most, right.most));
    case Op::kMaxI:
      return Facts::Between(std::max(left.least, right.least), std::max(left.most, right.most));
      // clang-format off
    case Op::kIToByte:  return Facts::Between(INT8_MIN, INT8_MAX);
    case Op::kIToChar:  return Facts::Between(0, UINT16_MAX);
    case Op::kIToShort: return Facts::Between(INT16_MIN, INT16_MAX);
    default:            return {};
      // clang-format on
  }
}

Condition Normalize(Graph& graph, Condition condition) {
  Node* left = condition.left;
  Node* right = condition.right;
  if (condition.test == Test::kEqual) {
    if (left->is_constant() || (!right->is_constant() && left->id > right->id))
      std::swap(condition.left, condition.right);
    // A test of a boolean that was made from a condition is that condition.
    const Node* select = condition.left;
    if (select->kind != Kind::kSelect || !condition.right->IsConstant(0) ||
        !select->input(2)->IsConstant(1) || !select->input(3)->IsConstant(0)) {
      return condition;
    }
    return condition.is_negated ? select->condition() : select->condition().Negated();
  }
  // k < x is the opposite of x < k + 1.
  if (condition.test == Test::kLess && IsInteger(left) && left->is_constant() &&
      !right->is_constant() && left->number < INT32_MAX) {
    return {Test::kLess, !condition.is_negated, right,
            graph.Constant(left->type, left->number + 1)};
  }
  return condition;
}

std::optional<bool> Judge(const Condition& condition, const Facts& left, const Facts& right) {
  switch (condition.test) {
    case Test::kEqual:
      if (condition.left->type == Type::kRef) return JudgeSameObject(condition, left, right);
      [[fallthrough]];
    case Test::kLess:
    case Test::kBelow:
      return JudgeNumbers(condition, left, right);
    case Test::kInstanceOf:
    case Test::kCastsTo:
      return JudgeType(condition, left, *condition.type);
    case Test::kClassIs:
      if (left.is_exact) return left.type == condition.type;
      if (left.type != nullptr && !condition.type->IsSubtypeOf(*left.type)) return false;
      return {};
    case Test::kFitsArray:
      if (right.is_exact && right.type->is_array())
        return JudgeType(condition, left, *right.type->component);
      return condition.left->is_constant() ? std::optional(true) : std::nullopt;
    default:
      return {};
  }
}

}  // namespace gangway::jit
