// The part of MethodBuilder that picks the translation of each bytecode, and translates those for
// locals, arithmetic and arrays.
#include <array>
#include <utility>

#include "interp/translate/method_builder.h"

namespace gangway::interp {
namespace {

using classfile::Bytecode;
using classfile::SlotCount;

int SlotsOf(std::string_view types, size_t index) {
  return SlotCount(classfile::TypeOf(types[index]));
}

// The op of each bytecode for arithmetic or a conversion, but for l2i, which needs none.
constexpr auto kArithmeticOps = [] {
  using enum Bytecode;
  // clang-format off
  constexpr std::pair<Bytecode, Op> kPairs[] = {
    {kIadd, Op::kAddI},    {kLadd, Op::kAddL},    {kFadd, Op::kAddF},    {kDadd, Op::kAddD},
    {kIsub, Op::kSubI},    {kLsub, Op::kSubL},    {kFsub, Op::kSubF},    {kDsub, Op::kSubD},
    {kImul, Op::kMulI},    {kLmul, Op::kMulL},    {kFmul, Op::kMulF},    {kDmul, Op::kMulD},
    {kIdiv, Op::kDivI},    {kLdiv, Op::kDivL},    {kFdiv, Op::kDivF},    {kDdiv, Op::kDivD},
    {kIrem, Op::kRemI},    {kLrem, Op::kRemL},    {kFrem, Op::kRemF},    {kDrem, Op::kRemD},
    {kIneg, Op::kNegI},    {kLneg, Op::kNegL},    {kFneg, Op::kNegF},    {kDneg, Op::kNegD},
    {kIshl, Op::kShlI},    {kLshl, Op::kShlL},    {kIshr, Op::kShrI},    {kLshr, Op::kShrL},
    {kIushr, Op::kUshrI},  {kLushr, Op::kUshrL},  {kIand, Op::kAndI},    {kLand, Op::kAndL},
    {kIor, Op::kOrI},      {kLor, Op::kOrL},      {kIxor, Op::kXorI},    {kLxor, Op::kXorL},
    {kI2l, Op::kIToL},     {kI2f, Op::kIToF},     {kI2d, Op::kIToD},     {kL2f, Op::kLToF},
    {kL2d, Op::kLToD},     {kF2i, Op::kFToI},     {kF2l, Op::kFToL},     {kF2d, Op::kFToD},
    {kD2i, Op::kDToI},     {kD2l, Op::kDToL},     {kD2f, Op::kDToF},     {kI2b, Op::kIToByte},
    {kI2c, Op::kIToChar},  {kI2s, Op::kIToShort},
  };
  // clang-format on
  std::array<Op, classfile::kBytecodeCount> ops{};
  ops.fill(Op::kNone);
  for (auto [bytecode, op] : kPairs) ops[static_cast<size_t>(bytecode)] = op;
  return ops;
}();

Op ArithmeticOp(Bytecode bytecode) {
  const Op op = kArithmeticOps[static_cast<size_t>(bytecode)];
  GW_ASSERT(op != Op::kNone);
  return op;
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
      return stack_.Push(StackValue::Of(nullptr));
    case kSipush:
      return stack_.Push(StackValue::Of(bytecode.value));
    case kLconst0 ... kLconst1:
      return stack_.Push(StackValue::Of(int64_t{bytecode.value}), 2);
    case kFconst0 ... kFconst2:
      return stack_.Push(StackValue::Of(static_cast<float>(bytecode.value)));
    case kDconst0 ... kDconst1:
      return stack_.Push(StackValue::Of(static_cast<double>(bytecode.value)), 2);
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
      return stack_.Drop(static_cast<int>(info.pops.size()));
    case kDup ... kDup2X2: {
      const auto copied = static_cast<int>(info.pushes.size() - info.pops.size());
      return stack_.Duplicate(copied, static_cast<int>(info.pops.size()) - copied);
    }
    case kSwap:
      stack_.Duplicate(1, 1);
      return stack_.Drop(1);
    case kL2i: {
      // An int is read from the lower half of its slot, so this needs no instruction. But the upper
      // tier must be able to tell each register's type.
      if (graph_.profiles) return Unary(Op::kLToI, 2, 1);
      StackValue value = stack_.Pop(2);
      return stack_.Push(value.is_constant() ? StackValue::Of(static_cast<int32_t>(value.bits))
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
      return BranchOnZero(ConditionOf(op), bytecode.target);
    case kIfIcmpeq ... kIfIcmple:
      return BranchOnIntegers(ConditionOf(op), 1, bytecode.target);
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
      Emit(Op::kThrow, kNoReg, stack_.PopRegister());
      is_reachable_ = false;
      return;
    default:
      GW_ASSERT(op == kMonitorenter || op == kMonitorexit);
      Emit(op == kMonitorenter ? Op::kMonitorEnter : Op::kMonitorExit, kNoReg,
           stack_.PopRegister());
  }
}

void MethodBuilder::Store(uint32_t local, int slots) {
  stack_.StoreTo(LocalRegister(local), stack_.Pop(slots));
}

void MethodBuilder::Increment(uint32_t local, int32_t amount) {
  Reg reg = LocalRegister(local);
  stack_.Release(reg);
  Emit(Op::kAddIK, reg, reg).Set(kConstant32, amount);
}

void MethodBuilder::Unary(Op op, int from_slots, int to_slots) {
  if (op == Op::kIToL && stack_.Top(1)[0].is_constant())
    return stack_.Push(StackValue::Of(stack_.Pop().AsInteger(1)), 2);
  Reg source = stack_.PopRegister(from_slots);
  Emit(op, stack_.PushResult(to_slots), source);
}

void MethodBuilder::Binary(Op op, int slots, int right_slots) {
  StackValue right = stack_.Pop(right_slots);
  StackValue left = stack_.Pop(slots);
  if (left.is_constant() && !right.is_constant() && InfoOf(op).Is(kCommutes))
    std::swap(left, right);
  // A division by 0 or -1 needs the checks that only the general form has.
  bool is_unsafe =
      InfoOf(op).Is(kNeedsSite) && (right.AsInteger(slots) == 0 || right.AsInteger(slots) == -1);
  Reg result = stack_.PushResult(slots);
  if (left.is_constant()) left = emitter_.Copy(result, left);
  if (right.is_constant() && !is_unsafe) {
    if (op == Op::kSubI || op == Op::kSubL) {
      op = op == Op::kSubI ? Op::kAddI : Op::kAddL;
      right.bits = -right.bits;
    }
    Node& node = Emit(WithConstant(op), result, left.reg);
    if (slots == 2) return node.Set(kConstant64, right.bits);
    return node.Set(kConstant32, static_cast<int32_t>(right.bits));
  }
  if (right.is_constant()) right = emitter_.Copy(result + slots, right);
  Emit(op, result, left.reg, right.reg);
}

void MethodBuilder::AccessElement(Bytecode op) {
  BasicType type = classfile::ArrayElementOf(op);
  bool stores = classfile::InfoOf(op).pushes.empty();
  // A bastore may be to bytes or to booleans, which only the array's class can tell. The op for
  // booleans looks at that, but is not needed for a value that is known to be 0 or 1.
  if (stores && type == BasicType::kByte && !stack_.Top(1)[0].is_boolean)
    type = BasicType::kBoolean;
  Reg value = stores ? stack_.PopRegister(SlotCount(type)) : kNoReg;
  Reg index = stack_.PopRegister();
  Reg array = stack_.PopRegister();
  if (!stores) value = stack_.PushResult(SlotCount(type));
  Emit(AccessOp(stores ? Access::kPutElement : Access::kGetElement, type), value, array, index)
      .type = type;
}

}  // namespace gangway::interp
