// The part of Emitter for arithmetic. A result may share its register with either input.

#include <bit>

#include "jit/x64/emitter.h"

namespace gangway::jit {
namespace {

uint64_t SignBitOf(Type type) { return uint64_t{1} << (type == Type::kFloat ? 31 : 63); }

}  // namespace

void Emitter::EmitArithmetic(const Node& node) {
  using enum Op;
  const Node* x = node.input(0);
  switch (node.op) {
      // clang-format off
    case kShlI: case kShlL: case kShrI: case kShrL: case kUshrI: case kUshrL:
      return EmitShift(node);
    case kDivI: case kDivL: case kRemI: case kRemL:
      return EmitDivision(node, node.op == kRemI || node.op == kRemL);
    case kCompareL: case kCompareLowF: case kCompareHighF: case kCompareLowD: case kCompareHighD:
      return EmitThreeWayComparison(node);
    case kFToI: case kFToL: case kDToI: case kDToL:
      return EmitToInteger(node);
    case kIToL:     return movsxd(Wide(&node), Sized(x));
    case kLToI:     return mov(Sized(&node), Wide(x).cvt32());
    case kIToByte:  return movsx(Sized(&node), Wide(x).cvt8());
    case kIToChar:  return movzx(Sized(&node), Wide(x).cvt16());
    case kIToShort: return movsx(Sized(&node), Wide(x).cvt16());
    // clang-format on
    case kNegI:
    case kNegL:
      EmitMove(Where(&node), Where(x), x);
      return neg(Sized(&node));
    case kIToF:
    case kLToF:
    case kIToD:
    case kLToD:
      // Otherwise the conversion would wait for whatever last wrote the register.
      xorps(Floating(&node), Floating(&node));
      return node.type == Type::kFloat ? cvtsi2ss(Floating(&node), Sized(x))
                                       : cvtsi2sd(Floating(&node), Sized(x));
    default:
      return IsFloating(node.type) ? EmitFloatOp(node) : EmitIntegerOp(node);
  }
}

void Emitter::EmitIntegerOp(const Node& node) {
  using enum Op;
  const Xbyak::Reg32e result = Sized(&node);
  const Node* left = node.input(0);
  const Node* right = node.input(1);
  const bool adds = node.op == kAddI || node.op == kAddL;
  const bool multiplies = node.op == kMulI || node.op == kMulL;
  auto apply = [&](const Xbyak::Reg32e& to, const auto& operand) {
    switch (node.op) {
        // clang-format off
      case kAddI: case kAddL: return add(to, operand);
      case kSubI: case kSubL: return sub(to, operand);
      case kAndI: case kAndL: return and_(to, operand);
      case kOrI:  case kOrL:  return or_(to, operand);
      default:                return xor_(to, operand);
        // clang-format on
    }
  };
  if (right->is_constant()) {
    const auto constant = static_cast<int32_t>(right->number);
    if (multiplies) return imul(result, Sized(left), constant);
    if (adds && result != Sized(left)) return lea(result, ptr[Wide(left) + constant]);
    EmitMove(Where(&node), Where(left), left);
    return apply(result, static_cast<uint32_t>(constant));
  }

  if (result == Sized(right) && interp::InfoOf(node.op).Is(interp::kCommutes))
    std::swap(left, right);
  if (adds && result != Sized(left)) return lea(result, ptr[Wide(left) + Wide(right)]);
  Xbyak::Reg32e operand = Sized(right);
  if (result == operand && result != Sized(left)) {
    mov(rax, Wide(right));
    operand = Sized(rax, node.type);
  }
  EmitMove(Where(&node), Where(left), left);
  if (multiplies) return imul(result, operand);
  const bool is_minimum = node.op == kMinI || node.op == kMinL;
  if (!is_minimum && node.op != kMaxI && node.op != kMaxL) return apply(result, operand);
  cmp(result, operand);
  MoveIf(is_minimum ? Flags::kGreater : Flags::kLess, result, operand);
}

// It serves rotations too. The processor cuts a distance as Java does.
void Emitter::EmitShift(const Node& node) {
  using enum Op;
  const Xbyak::Reg32e result = Sized(&node);
  const Node* value = node.input(0);
  const Node* distance = node.input(1);
  const bool rotates = node.kind == Kind::kMachine;
  const bool is_left = node.op == kShlI || node.op == kShlL;
  const bool is_signed = node.op == kShrI || node.op == kShrL;
  auto shift = [&](const Xbyak::Reg32e& reg, auto by) {
    rotates ? rol(reg, by) : is_left ? shl(reg, by) : is_signed ? sar(reg, by) : shr(reg, by);
  };
  if (distance->is_constant()) {
    EmitMove(Where(&node), Where(value), value);
    return shift(result, static_cast<int>(distance->number & (result.getBit() - 1)));
  }
  // Starving the allocator also tests the way for older processors.
  if (!rotates && __builtin_cpu_supports("bmi2") && !job_.options.has_few_registers) {
    const Xbyak::Reg32e by = Sized(Wide(distance), node.type);
    return is_left     ? shlx(result, Sized(value), by)
           : is_signed ? sarx(result, Sized(value), by)
                       : shrx(result, Sized(value), by);
  }
  mov(rax, Wide(value));
  mov(rdx, rcx);
  mov(ecx, Sized(distance));
  shift(Sized(rax, node.type), cl);
  mov(rcx, rdx);
  mov(result, Sized(rax, node.type));
}

void Emitter::EmitDivision(const Node& node, bool wants_remainder) {
  const Xbyak::Reg32e result = Sized(&node);
  const Xbyak::Reg32e dividend = Sized(node.input(0));
  const Xbyak::Reg32e low = Sized(rax, node.type);
  const Xbyak::Reg32e high = Sized(rdx, node.type);
  if (const Node* divisor = node.input(1); divisor->is_constant()) {
    DivideByConstant(dividend, divisor->number);
    if (!wants_remainder) return mov(result, high);
    mov(low, divisor->number);
    imul(high, low);
    if (result != dividend) mov(result, dividend);
    return sub(result, high);
  }

  // The least integer divided by -1 would trap.
  const Xbyak::Reg32e divisor = Sized(node.input(1));
  Label& done = NewLabel();
  mov(low, dividend);
  cmp(divisor, -1);
  JumpIf(Flags::kEqual, Defer(done, [this, low] {
           neg(low);
           xor_(edx, edx);
         }));
  node.type == Type::kInt ? cdq() : cqo();
  idiv(divisor);
  Bind(done);
  mov(result, wants_remainder ? high : low);
}

// Leaves the quotient in rdx. With n bits and 2^(s-1) < |d| <= 2^s, it multiplies by 2^(n-1+s) /
// |d| rounded up and shifts back, which is exact for every dividend but rounds down. So it adds one
// if the dividend is negative.
void Emitter::DivideByConstant(const Xbyak::Reg32e& dividend, int64_t divisor) {
  const int bits = dividend.getBit();
  const uint64_t size = divisor < 0 ? -static_cast<uint64_t>(divisor) : divisor;
  const int shift = std::bit_width(size - 1);
  const Xbyak::Reg32e sign(rax.getIdx(), bits);
  const Xbyak::Reg32e quotient(rdx.getIdx(), bits);
  mov(rax, static_cast<uint64_t>((__uint128_t{1} << (bits - 1 + shift)) / size + 1));
  if (bits == 32) {
    movsxd(rdx, dividend);
    imul(rdx, rax);
    sar(rdx, 31 + shift);
  } else {
    // The factor has its top bit set, so a signed product lacks one whole dividend.
    imul(dividend);
    add(rdx, dividend);
    sar(rdx, shift - 1);
  }
  mov(sign, dividend);
  sar(sign, bits - 1);
  sub(quotient, sign);
  if (divisor < 0) neg(quotient);
}

void Emitter::EmitFloatOp(const Node& node) {
  using enum Op;
  const Xbyak::Xmm result = Floating(&node);
  const Node* left = node.input(0);
  auto apply = [&](const Xbyak::Operand& operand) {
    switch (node.op) {
        // clang-format off
      case kAddF:  return addss(result, operand);
      case kSubF:  return subss(result, operand);
      case kMulF:  return mulss(result, operand);
      case kDivF:  return divss(result, operand);
      case kAddD:  return addsd(result, operand);
      case kSubD:  return subsd(result, operand);
      case kMulD:  return mulsd(result, operand);
      case kDivD:  return divsd(result, operand);
      case kSqrtD: return sqrtsd(result, operand);
      case kFToD:  return cvtss2sd(result, operand);
      case kDToF:  return cvtsd2ss(result, operand);
      default:     return xorps(result, operand);
        // clang-format on
    }
  };
  if (node.inputs.size() == 1 || node.input(1)->is_constant()) {
    EmitMove(Where(&node), Where(left), left);
    if (node.op == kNegF || node.op == kNegD) return WithPooled(SignBitOf(node.type), apply);
    return node.inputs.size() == 1 ? apply(result) : WithPooled(node.input(1)->number, apply);
  }
  Xbyak::Xmm operand = Floating(node.input(1));
  if (result == operand && result != Floating(left)) {
    if (interp::InfoOf(node.op).Is(interp::kCommutes)) return apply(Floating(left));
    movaps(xmm15, operand);
    operand = xmm15;
  }
  EmitMove(Where(&node), Where(left), left);
  apply(operand);
}

void Emitter::EmitThreeWayComparison(const Node& node) {
  const Node* left = node.input(0);
  const Node* right = node.input(1);
  const bool nan_is_high = node.op == Op::kCompareHighF || node.op == Op::kCompareHighD;
  if (node.op == Op::kCompareL) {
    cmp(Wide(left), Wide(right));
    setg(al);
    setl(dl);
  } else {
    // NaN compares as below.
    if (nan_is_high) std::swap(left, right);
    left->type == Type::kFloat ? ucomiss(Floating(left), Floating(right))
                               : ucomisd(Floating(left), Floating(right));
    seta(nan_is_high ? dl : al);
    setb(nan_is_high ? al : dl);
  }
  sub(al, dl);
  movsx(Sized(&node), al);
}

// The processor gives the least integer for NaN and for whatever is out of range.
void Emitter::EmitToInteger(const Node& node) {
  const Xbyak::Reg32e result = Sized(&node);
  const Xbyak::Xmm value = Floating(node.input(0));
  const bool is_float = node.input(0)->type == Type::kFloat;
  Label& done = NewLabel();
  is_float ? cvttss2si(result, value) : cvttsd2si(result, value);
  cmp(result, 1);
  JumpIf(Flags::kOverflow, Defer(done, [this, result, value, is_float, &done] {
           xorps(xmm15, xmm15);
           is_float ? ucomiss(value, xmm15) : ucomisd(value, xmm15);
           const int32_t is_number = SkipIf(Flags::kNoParity);
           mov(result, 0);
           EndSkip(is_number);
           JumpIf(Flags::kBelow, done);
           not_(result);
         }));
  Bind(done);
}

void Emitter::EmitMachineOp(const Node& node) {
  // The last bit of a way to round keeps it from being reported as inexact.
  constexpr uint8_t kToNearest = 8;
  constexpr uint8_t kDown = 9;
  constexpr uint8_t kUp = 10;
  const Node* x = node.input(0);
  auto in_place = [&] { EmitMove(Where(&node), Where(x), x); };
  auto round = [&](uint8_t way) {
    in_place();
    roundsd(Floating(&node), Floating(&node), way);
  };
  switch (node.machine_op) {
      // clang-format off
    case MachineOp::kBitCount:      return popcnt(Sized(Wide(&node), x->type), Sized(x));
    case MachineOp::kLeadingZeros:  return lzcnt(Sized(Wide(&node), x->type), Sized(x));
    case MachineOp::kTrailingZeros: return tzcnt(Sized(Wide(&node), x->type), Sized(x));
    case MachineOp::kRotateLeft:    return EmitShift(node);
    case MachineOp::kFloor:         return round(kDown);
    case MachineOp::kCeiling:       return round(kUp);
    case MachineOp::kNearest:       return round(kToNearest);
    case MachineOp::kFromBits:      return movq(Floating(&node), Wide(x));
    // clang-format on
    case MachineOp::kBitsOf:
      return x->type == Type::kFloat ? movd(Wide(&node).cvt32(), Floating(x))
                                     : movq(Wide(&node), Floating(x));
    case MachineOp::kReverseBytes:
      in_place();
      return bswap(Sized(&node));
    case MachineOp::kMultiplyHigh:
      mov(rax, Wide(x));
      imul(Wide(node.input(1)));
      return mov(Wide(&node), rdx);
    case MachineOp::kAbsolute:
      in_place();
      return WithPooled(SignBitOf(node.type) - 1,
                        [&](const Xbyak::Address& mask) { andps(Floating(&node), mask); });
  }
}

}  // namespace gangway::jit
