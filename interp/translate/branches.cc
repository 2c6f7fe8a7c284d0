// The part of MethodBuilder that translates comparisons, conditional branches and switches.
#include <utility>

#include "interp/translate/method_builder.h"

namespace gangway::interp {
namespace {

using enum Condition;

// The branches that compare one kind of operands. Integers have none for "less or equal", since
// that can be said with "less".
struct BranchOps {
  Op For(Condition condition) const {
    switch (condition) {
        // clang-format off
      case kEq: return if_equal;
      case kNe: return Negated(if_equal);
      case kLt: return if_less;
      case kGe: return Negated(if_less);
      case kLe: return if_less_or_equal;
      default:  return Negated(if_less_or_equal);
        // clang-format on
    }
  }

  Op if_equal;
  Op if_less;
  Op if_less_or_equal = Op::kNone;
};

constexpr BranchOps kOnInts = {Op::kIfEq, Op::kIfLt};
constexpr BranchOps kOnLongs = {Op::kIfEqL, Op::kIfLtL};
constexpr BranchOps kOnIntAndConstant = {Op::kIfEqK, Op::kIfLtK};
constexpr BranchOps kOnLongAndConstant = {Op::kIfEqLK, Op::kIfLtLK};
constexpr BranchOps kOnFloats = {Op::kIfEqF, Op::kIfLtF, Op::kIfLeF};
constexpr BranchOps kOnDoubles = {Op::kIfEqD, Op::kIfLtD, Op::kIfLeD};

// For a comparison whose result is wanted as a number.
Op CompareOp(classfile::Bytecode bytecode) {
  using enum classfile::Bytecode;
  switch (bytecode) {
      // clang-format off
    case kFcmpl: return Op::kCompareLowF;
    case kFcmpg: return Op::kCompareHighF;
    case kDcmpl: return Op::kCompareLowD;
    case kDcmpg: return Op::kCompareHighD;
    default:     return Op::kCompareL;
      // clang-format on
  }
}

}  // namespace

// A comparison is nearly always followed by a branch on its result, and the two are then fused.
void MethodBuilder::Compare(Bytecode op) {
  bool is_float = op == Bytecode::kFcmpl || op == Bytecode::kFcmpg;
  bool nan_is_low = op == Bytecode::kFcmpl || op == Bytecode::kDcmpl;
  int slots = is_float ? 1 : 2;
  Decoded branch = classfile::Decode(code_.code(), next_bci_);
  bool fuses = branch.op >= Bytecode::kIfeq && branch.op <= Bytecode::kIfle &&
               !survey_.Is(next_bci_, BytecodeSurvey::kJoin) &&
               !survey_.Is(next_bci_, BytecodeSurvey::kCatchChanges);
  if (fuses) next_bci_ += branch.length;
  if (fuses && op == Bytecode::kLcmp)
    return BranchOnIntegers(ConditionOf(branch.op), slots, branch.target);

  Reg right = stack_.PopRegister(slots);
  Reg left = stack_.PopRegister(slots);
  if (!fuses) {
    Emit(CompareOp(op), stack_.PushResult(), left, right);
    return;
  }
  Condition condition = ConditionOf(branch.op);
  // The ops for <, <= and == are false for NaN, which is right if NaN counts as high. If it counts
  // as low, exchanging the operands makes it so.
  if (nan_is_low) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  Branch((is_float ? kOnFloats : kOnDoubles).For(condition), left, right, branch.target);
}

void MethodBuilder::BranchOnZero(Condition condition, uint32_t target) {
  // A branch on the result of an instanceof is fused with it.
  const StackValue& value = stack_.Top(1)[0];
  const Node* last = value.IsIn(stack_.top() - 1) && (condition == kEq || condition == kNe)
                         ? emitter_.LastWriterOf(value.reg)
                         : nullptr;
  if (last != nullptr && !last->is_unlinked && last->info().branch_form.op != Op::kNone) {
    const Node test = *last;
    const Op op = test.info().branch_form.op;
    emitter_.RemoveLast();
    stack_.Drop(1);
    Node& branch = Branch(condition == kNe ? op : Negated(op), test.operands.b, kNoReg, target);
    return CopyImmediates(test, branch.operands);
  }
  stack_.Push(StackValue::Of(0));
  BranchOnIntegers(condition, 1, target);
}

void MethodBuilder::BranchOnIntegers(Condition condition, int slots, uint32_t target) {
  StackValue right = stack_.Pop(slots);
  StackValue left = stack_.Pop(slots);
  if (left.is_constant() && right.is_constant()) {
    return BranchKnown(Holds(condition, left.AsInteger(slots), right.AsInteger(slots)), target);
  }
  Reg spare = stack_.top() + (left.is_constant() ? 0 : slots);
  if (left.is_constant()) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  if (int64_t constant = right.AsInteger(slots);
      right.is_constant() && constant >= INT32_MIN && constant < INT32_MAX) {
    if (condition == kGt || condition == kLe) {
      condition = condition == kGt ? kGe : kLt;
      ++constant;
    }
    Op op = (slots == 1 ? kOnIntAndConstant : kOnLongAndConstant).For(condition);
    return Branch(op, left.reg, kNoReg, target).Set(kConstant32, static_cast<int32_t>(constant));
  }
  if (right.is_constant()) right = emitter_.Copy(spare, right);
  if (condition == kGt || condition == kLe) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  Branch((slots == 1 ? kOnInts : kOnLongs).For(condition), left.reg, right.reg, target);
}

void MethodBuilder::BranchOnReferences(const Decoded& bytecode) {
  bool if_same = bytecode.op == Bytecode::kIfAcmpeq || bytecode.op == Bytecode::kIfnull;
  bool with_null = bytecode.op == Bytecode::kIfnull || bytecode.op == Bytecode::kIfnonnull;
  StackValue right = with_null ? StackValue::Of(0) : stack_.Pop();
  StackValue left = stack_.Pop();
  // The only constant reference is null.
  if (left.is_constant()) std::swap(left, right);
  if (right.is_constant() && (left.is_constant() || left.is_non_null))
    return BranchKnown(left.is_constant() == if_same, bytecode.target);
  Op op = right.is_constant() ? Op::kIfNull : Op::kIfSame;
  Branch(if_same ? op : Negated(op), left.reg, right.reg, bytecode.target);
}

Node& MethodBuilder::Branch(Op op, Reg a, Reg b, uint32_t target) {
  stack_.SendHome();
  Label label = LabelOf(target);
  Node& node = Emit(op, a, b);
  node.label = label;
  return node;
}

// For a branch whose outcome is known already.
void MethodBuilder::BranchKnown(bool taken, uint32_t target) {
  if (taken) GoTo(target);
}

void MethodBuilder::Switch(const Decoded& bytecode) {
  Reg key = stack_.PopRegister();
  stack_.SendHome();
  // A switch does not poll, so a case that leads backward goes by way of a jump, which does.
  std::map<Label, Label> detours;
  auto label_of = [&](uint32_t target) {
    const Block& block = BlockAt({target, subroutine_, false});
    if (!block.is_placed) return block.label;
    auto [detour, is_new] = detours.try_emplace(block.label);
    if (is_new) detour->second = graph_.NewLabel();
    return detour->second;
  };
  Range cases{static_cast<uint32_t>(graph_.cases.size()), bytecode.case_count};
  for (uint32_t i = 0; i < cases.size; ++i)
    graph_.cases.push_back({bytecode.CaseKey(i), label_of(bytecode.CaseTarget(i))});
  Label otherwise = label_of(bytecode.target);
  Node& node =
      Emit(bytecode.op == Bytecode::kTableswitch ? Op::kTableSwitch : Op::kLookupSwitch, key);
  node.label = otherwise;
  node.list = cases;
  if (node.op == Op::kTableSwitch) node.Set(kFirstKey, bytecode.value);
  node.Set(kCaseCount, cases.size);
  for (auto [target, detour] : detours) {
    emitter_.Place(detour);
    Emit(Op::kJump).label = target;
  }
  is_reachable_ = false;
}

}  // namespace gangway::interp
