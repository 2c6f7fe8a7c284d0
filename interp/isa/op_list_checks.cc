// Checks at compile time that the rows of op_list.h agree with each other and with operands.h.
#include <algorithm>

#include "interp/isa/instruction.h"

namespace gangway::interp {
namespace {

// The bytes from `begin` up to `end` of an instruction, as a set of bits.
constexpr uint64_t ByteSet(size_t begin, size_t end) {
  return (uint64_t{1} << end) - (uint64_t{1} << begin);
}

constexpr bool HasSeparateOperands(const OpInfo& info) {
  uint64_t taken = ByteSet(0, offsetof(Instruction, a) + info.register_count * sizeof(Reg));
  bool is_separate = true;
  ForEachImmediate([&](auto key) {
    if (!info.Has(key)) return;
    is_separate &= (taken & ByteSet(key.kOffset, key.kEnd)) == 0;
    taken |= ByteSet(key.kOffset, key.kEnd);
  });
  return is_separate && info.size <= sizeof(Instruction);
}

// Whether a node can change from one op to the other and keep its operands.
constexpr bool HasSameOperands(const OpInfo& info, Op other) {
  if (other == Op::kNone) return true;
  return info.immediates == InfoOf(other).immediates &&
         std::ranges::equal(info.registers, InfoOf(other).registers,
                            [](auto x, auto y) { return x.role == y.role && x.type == y.type; });
}

constexpr bool HasSoundRelations(const OpInfo& info) {
  const Op negation = info.negation.op;
  return HasSameOperands(info, negation) && HasSameOperands(info, info.polling_form.op) &&
         (negation == Op::kNone || &InfoOf(InfoOf(negation).negation.op) == &info);
}

// Liveness analysis relies on all three rules.
constexpr bool HasSoundResult(const OpInfo& info) {
  return std::ranges::count(info.registers, RegisterUse::kResult, &RegisterUse::role) ==
             (info.writes() ? 1 : 0) &&
         !(info.writes() && info.Has(kTarget)) && !(info.Is(kPure) && info.Is(kNeedsSite));
}

static_assert(std::ranges::all_of(kOpInfo, HasSeparateOperands));
static_assert(std::ranges::all_of(kOpInfo, HasSoundRelations));
static_assert(std::ranges::all_of(kOpInfo, HasSoundResult));

}  // namespace
}  // namespace gangway::interp
