#include <algorithm>
#include <utility>

#include "interp/translate/method_builder.h"

namespace gangway::interp {
namespace {

using classfile::Bytecode;
using classfile::SlotCount;

// In the order of the bytecodes ifeq to ifle. A condition and its negation differ in bit 0.
enum Condition : int { kEq, kNe, kLt, kGe, kGt, kLe };

int Distance(Bytecode op, Bytecode first) { return static_cast<int>(op) - static_cast<int>(first); }

// The condition that holds with its operands exchanged.
int Mirrored(int condition) {
  constexpr std::array<int, 6> kMirrored = {kEq, kNe, kGt, kLe, kLt, kGe};
  return kMirrored[condition];
}

bool Holds(int condition, int64_t left, int64_t right) {
  bool holds = condition <= kNe ? left == right : condition <= kGe ? left < right : left > right;
  return holds == (condition % 2 == 0);
}

int64_t IntegerOf(const Operand& constant, int slots) {
  return slots == 1 ? static_cast<int32_t>(constant.bits) : static_cast<int64_t>(constant.bits);
}

int SlotsOf(std::string_view types, size_t index) {
  return SlotCount(classfile::TypeOf(types[index]));
}

// For the bytecodes from iadd to i2s, in order; kNop for those handled apart.
Op ArithmeticOp(Bytecode op) {
  using enum Op;
  constexpr Op kOps[] = {kAddI, kAddL,  kAddF,  kAddD, kSubI,    kSubL,    kSubF,    kSubD, kMulI,
                         kMulL, kMulF,  kMulD,  kDivI, kDivL,    kDivF,    kDivD,    kRemI, kRemL,
                         kRemF, kRemD,  kNegI,  kNegL, kNegF,    kNegD,    kShlI,    kShlL, kShrI,
                         kShrL, kUshrI, kUshrL, kAndI, kAndL,    kOrI,     kOrL,     kXorI, kXorL,
                         kNop,  kIToL,  kIToF,  kIToD, kNop,     kLToF,    kLToD,    kFToI, kFToL,
                         kFToD, kDToI,  kDToL,  kDToF, kIToByte, kIToChar, kIToShort};
  return kOps[Distance(op, Bytecode::kIadd)];
}

bool Commutes(Op op) {
  using enum Op;
  constexpr Op kCommuting[] = {kAddI, kAddL, kAddF, kAddD, kMulI, kMulL, kMulF, kMulD, kAndI,
                               kAndL, kOrI,  kOrL,  kXorI, kXorL, kMinI, kMinL, kMaxI, kMaxL};
  return std::ranges::find(kCommuting, op) != std::end(kCommuting);
}

}  // namespace

void MethodBuilder::Translate(const Decoded& bytecode) {
  using enum Bytecode;
  const Bytecode op = bytecode.op;
  const classfile::BytecodeInfo& info = classfile::InfoOf(op);
  switch (op) {
    case kNop:
      return;
    case kAconstNull:
      return stack_.Push(Operand::Of(0));
    case kSipush:
      return stack_.Push(Operand::Of(bytecode.value));
    case kLconst0 ... kLconst1:
      return stack_.Push(Operand::Of(int64_t{bytecode.value}), 2);
    case kFconst0 ... kFconst2:
      return stack_.Push(Operand::Of(static_cast<float>(bytecode.value)));
    case kDconst0 ... kDconst1:
      return stack_.Push(Operand::Of(static_cast<double>(bytecode.value)), 2);
    case kLdc:
      return LoadConstant(bytecode);
    case kIload ... kAload:
      return stack_.Push(Local(bytecode.index), SlotsOf(info.pushes, 0));
    case kIstore ... kAstore:
      return Store(bytecode.index, SlotsOf(info.pops, 0));
    case kIinc:
      return Increment(bytecode.index, bytecode.value);
    case kIaload ... kSaload:
    case kIastore ... kSastore:
      return AccessElement(op);
    case kPop ... kPop2:
      return stack_.Drop(1 + Distance(op, kPop));
    case kDup ... kDup2X2:
      return stack_.Duplicate(1 + Distance(op, kDup) / 3, Distance(op, kDup) % 3);
    case kSwap:
      stack_.Duplicate(1, 1);
      return stack_.Drop(1);
    case kL2i: {
      // An int is read from the lower half of its slot.
      Operand value = stack_.Pop(2);
      return stack_.Push(value.is_constant() ? Operand::Of(static_cast<int32_t>(value.bits))
                                             : value);
    }
    case kIadd ... kDrem:
    case kIshl ... kLxor:
      return Binary(ArithmeticOp(op), SlotsOf(info.pops, 0), SlotsOf(info.pops, 1));
    case kIneg ... kDneg:
    case kI2l ... kI2d:
    case kL2f ... kI2s:
      return Unary(ArithmeticOp(op), SlotsOf(info.pops, 0), SlotsOf(info.pushes, 0));
    case kLcmp ... kDcmpg:
      return Compare(op);
    case kIfeq ... kIfle:
      return BranchOnZero(Distance(op, kIfeq), bytecode.target);
    case kIfIcmpeq ... kIfIcmple:
      return BranchOnIntegers(Distance(op, kIfIcmpeq), 1, bytecode.target);
    case kIfAcmpeq ... kIfAcmpne:
    case kIfnull ... kIfnonnull:
      return BranchOnReferences(bytecode);
    case kGoto:
      return GoTo(bytecode.target);
    case kJsr:
      return CallSubroutine(bytecode);
    case kRet:
      return ReturnFromSubroutine(bytecode.index);
    case kTableswitch ... kLookupswitch:
      return Switch(bytecode);
    case kIreturn ... kReturn:
      return Return(method_.type);
    case kGetstatic ... kPutfield:
      return AccessField(bytecode);
    case kInvokevirtual ... kInvokedynamic:
      return Call(bytecode);
    case kNew ... kAnewarray:
    case kMultianewarray:
      return Allocate(bytecode);
    case kCheckcast ... kInstanceof:
      return CheckType(bytecode);
    case kArraylength:
      return Unary(Op::kArrayLength, 1, 1);
    case kAthrow:
      Emit(Op::kThrow, 0, stack_.PopRegister());
      is_reachable_ = false;
      return;
    default:
      Emit(op == kMonitorenter ? Op::kMonitorEnter : Op::kMonitorExit, 0, stack_.PopRegister());
  }
}

void MethodBuilder::Store(uint32_t local, int slots) {
  stack_.StoreTo(LocalRegister(local), stack_.Pop(slots));
}

void MethodBuilder::Increment(uint32_t local, int32_t amount) {
  int reg = LocalRegister(local);
  stack_.Release(reg);
  Emit(Op::kAddIK, reg, reg).operands.k = amount;
}

void MethodBuilder::Unary(Op op, int from_slots, int to_slots) {
  if (op == Op::kIToL && stack_.Top(1)[0].is_constant())
    return stack_.Push(Operand::Of(IntegerOf(stack_.Pop(), 1)), 2);
  int source = stack_.PopRegister(from_slots);
  Emit(op, stack_.PushResult(to_slots), source);
}

void MethodBuilder::Binary(Op op, int slots, int right_slots) {
  Operand right = stack_.Pop(right_slots);
  Operand left = stack_.Pop(slots);
  if (left.is_constant() && !right.is_constant() && Commutes(op)) std::swap(left, right);
  // A division by 0 or -1 needs the checks that only the general form has.
  bool is_unsafe =
      InfoOf(op).Is(kStops) && (IntegerOf(right, slots) == 0 || IntegerOf(right, slots) == -1);
  int result = stack_.PushResult(slots);
  if (left.is_constant()) left = emitter_.Copy(result, left);
  if (right.is_constant() && !is_unsafe) {
    if (op == Op::kSubI || op == Op::kSubL) {
      op = op == Op::kSubI ? Op::kAddI : Op::kAddL;
      right.bits = -right.bits;
    }
    Instruction& operands = Emit(WithConstant(op), result, left.reg).operands;
    operands.k = static_cast<int32_t>(right.bits);
    operands.wide = right.bits;
    return;
  }
  if (right.is_constant()) right = emitter_.Copy(result + slots, right);
  Emit(op, result, left.reg, right.reg);
}

void MethodBuilder::AccessElement(Bytecode op) {
  BasicType type = classfile::ArrayElementOf(op);
  bool stores = op >= Bytecode::kIastore;
  // Only the array's class can tell bytes from booleans, which matters beyond 1.
  if (stores && type == BasicType::kByte && !stack_.Top(1)[0].is_boolean)
    type = BasicType::kBoolean;
  int value = stores ? stack_.PopRegister(SlotCount(type)) : 0;
  int index = stack_.PopRegister();
  int array = stack_.PopRegister();
  if (!stores) value = stack_.PushResult(SlotCount(type));
  Emit(ForStorage(stores ? Op::kPutElementBoolean : Op::kGetElementBoolean, type), value, array,
       index);
}

void MethodBuilder::Compare(Bytecode op) {
  bool is_float = op == Bytecode::kFcmpl || op == Bytecode::kFcmpg;
  bool nan_is_low = op == Bytecode::kFcmpl || op == Bytecode::kDcmpl;
  int slots = is_float ? 1 : 2;
  Decoded branch = classfile::Decode(code_.code(), next_bci_);
  bool fuses = branch.op >= Bytecode::kIfeq && branch.op <= Bytecode::kIfle &&
               !survey_.Is(next_bci_, BytecodeSurvey::kTarget) &&
               !survey_.Is(next_bci_, BytecodeSurvey::kCatchChanges);
  int condition = Distance(branch.op, Bytecode::kIfeq);
  if (fuses) next_bci_ += branch.length;
  if (fuses && op == Bytecode::kLcmp) return BranchOnIntegers(condition, slots, branch.target);

  int right = stack_.PopRegister(slots);
  int left = stack_.PopRegister(slots);
  if (!fuses) {
    Op low = is_float ? Op::kCompareLowF : Op::kCompareLowD;
    Emit(op == Bytecode::kLcmp ? Op::kCompareL : low + (nan_is_low ? 0 : 1), stack_.PushResult(),
         left, right);
    return;
  }
  // With NaN counted as high, only <, <= and == fail on it.
  if (nan_is_low) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  constexpr std::array<Op, 6> kFloat = {Op::kIfEqF,    Op::kIfNeF,    Op::kIfLtF,
                                        Op::kIfNotLtF, Op::kIfNotLeF, Op::kIfLeF};
  constexpr std::array<Op, 6> kDouble = {Op::kIfEqD,    Op::kIfNeD,    Op::kIfLtD,
                                         Op::kIfNotLtD, Op::kIfNotLeD, Op::kIfLeD};
  Branch((is_float ? kFloat : kDouble)[condition], left, right, branch.target);
}

void MethodBuilder::BranchOnZero(int condition, uint32_t target) {
  const Operand& value = stack_.Top(1)[0];
  const Node* test =
      value.IsIn(stack_.top() - 1) && condition <= kNe ? emitter_.LastWriterOf(value.reg) : nullptr;
  if (test != nullptr && !test->is_unlinked && test->op >= Op::kIsSubclass &&
      test->op <= Op::kIsSubtype) {
    Op op = test->op == Op::kIsSubclass   ? Op::kIfSubclass
            : test->op == Op::kImplements ? Op::kIfImplements
                                          : Op::kIfSubtype;
    Instruction operands = test->operands;
    emitter_.RemoveLast();
    stack_.Drop(1);
    return Branch(condition == kNe ? op : Negated(op), operands.b, 0, target, operands.k,
                  operands.l);
  }
  stack_.Push(Operand::Of(0));
  BranchOnIntegers(condition, 1, target);
}

void MethodBuilder::BranchOnIntegers(int condition, int slots, uint32_t target) {
  Operand right = stack_.Pop(slots);
  Operand left = stack_.Pop(slots);
  if (left.is_constant() && right.is_constant()) {
    return Decide(Holds(condition, IntegerOf(left, slots), IntegerOf(right, slots)), target);
  }
  int spare = stack_.top() + (left.is_constant() ? 0 : slots);
  if (left.is_constant()) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  auto pick = [&](Op equal, Op less) { return (condition <= kNe ? equal : less) + condition % 2; };
  if (int64_t constant = IntegerOf(right, slots);
      right.is_constant() && constant >= INT32_MIN && constant < INT32_MAX) {
    if (condition >= kGt) {
      condition = condition == kGt ? kGe : kLt;
      ++constant;
    }
    Op op = slots == 1 ? pick(Op::kIfEqK, Op::kIfLtK) : pick(Op::kIfEqLK, Op::kIfLtLK);
    return Branch(op, left.reg, 0, target, static_cast<int32_t>(constant));
  }
  if (right.is_constant()) right = emitter_.Copy(spare, right);
  if (condition >= kGt) {
    std::swap(left, right);
    condition = Mirrored(condition);
  }
  Branch(slots == 1 ? pick(Op::kIfEq, Op::kIfLt) : pick(Op::kIfEqL, Op::kIfLtL), left.reg,
         right.reg, target);
}

void MethodBuilder::BranchOnReferences(const Decoded& bytecode) {
  bool if_same = bytecode.op == Bytecode::kIfAcmpeq || bytecode.op == Bytecode::kIfnull;
  Operand right = bytecode.op >= Bytecode::kIfnull ? Operand::Of(0) : stack_.Pop();
  Operand left = stack_.Pop();
  // The only constant reference is null.
  if (left.is_constant()) std::swap(left, right);
  if (right.is_constant() && (left.is_constant() || left.is_non_null))
    return Decide(left.is_constant() == if_same, bytecode.target);
  Op op = right.is_constant() ? Op::kIfNull : Op::kIfSame;
  Branch(if_same ? op : Negated(op), left.reg, right.reg, bytecode.target);
}

void MethodBuilder::Branch(Op op, int a, int b, uint32_t target, int32_t k, int32_t l) {
  stack_.Settle();
  Label label = LabelOf(target);
  Node& node = Emit(op, a, b);
  node.label = label;
  node.operands.k = k;
  node.operands.l = l;
}

void MethodBuilder::Decide(bool taken, uint32_t target) {
  if (taken) GoTo(target);
}

void MethodBuilder::Switch(const Decoded& bytecode) {
  int key = stack_.PopRegister();
  stack_.Settle();
  // A switch does not poll, so it goes backward by way of a jump.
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
  node.operands.k = bytecode.value;
  node.operands.l = static_cast<int32_t>(cases.size);
  for (auto [target, detour] : detours) {
    emitter_.Place(detour);
    Emit(Op::kJump).label = target;
  }
  is_reachable_ = false;
}

}  // namespace gangway::interp
