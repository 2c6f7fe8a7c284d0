#ifndef GANGWAY_INTERP_ISA_OP_H_
#define GANGWAY_INTERP_ISA_OP_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "interp/isa/op_list.h"
#include "runtime/classfile/descriptor.h"

namespace gangway::interp {

enum class Op : uint16_t {
#define GW_ENUMERATOR(name, ...) k##name,
  GW_OPS(GW_ENUMERATOR)
#undef GW_ENUMERATOR
      kLabel,  // Only within the translator.
};

inline constexpr size_t kOpCount = static_cast<size_t>(Op::kLabel);
inline constexpr size_t kRegisterOperands = 3;

enum Trait : uint8_t {
  kPlain = 0,
  kPure = 1,   // Does nothing but write its result.
  kStops = 2,  // May throw or reach a safepoint, and so needs a Site.
  kEnds = 4,   // Never goes on to the next instruction.
};

struct OpInfo {
  constexpr OpInfo(std::string_view op_name, std::string_view operands, int op_traits)
      : name(op_name), traits(static_cast<uint8_t>(op_traits)) {
    size_t bar = operands.find('|');
    for (size_t i = 0; i < operands.size() && i < bar; ++i) registers[i] = operands[i];
    if (bar != std::string_view::npos) immediates = operands.substr(bar + 1);
    has_jump = Has('j');
    size = Has('p') ? 32 : Has('j') || Has('l') || Has('W') ? 24 : 16;
  }

  constexpr bool Has(char immediate) const {
    return immediates.find(immediate) != std::string_view::npos;
  }
  constexpr bool Is(Trait trait) const { return (traits & trait) != 0; }
  constexpr bool writes() const { return registers[0] == 'w'; }

  std::string_view name;
  std::string_view immediates;
  std::array<char, kRegisterOperands> registers{'-', '-', '-'};
  uint8_t traits;
  uint8_t size = 0;
  bool has_jump = false;
};

inline constexpr OpInfo kOpInfo[] = {
#define GW_INFO(name, operands, traits, ...) {#name, operands, traits},
    GW_OPS(GW_INFO)
#undef GW_INFO
        {"Label", "", kPlain},
};

constexpr const OpInfo& InfoOf(Op op) { return kOpInfo[static_cast<size_t>(op)]; }
constexpr Op operator+(Op op, int distance) {
  return static_cast<Op>(static_cast<int>(op) + distance);
}

// Branches come first, in fours.
constexpr bool IsBranch(Op op) { return op < Op::kJump; }
constexpr Op Negated(Op branch) { return static_cast<Op>(static_cast<int>(branch) ^ 1); }
// Of a branch or a jump.
constexpr Op Polled(Op op) {
  return op == Op::kJump ? Op::kLoop : static_cast<Op>(static_cast<int>(op) | 2);
}
constexpr bool IsSwitch(Op op) { return op == Op::kTableSwitch || op == Op::kLookupSwitch; }
constexpr bool IsCall(Op op) { return op >= Op::kCall && op <= Op::kCallNative; }
constexpr bool IsReturn(Op op) { return op >= Op::kReturn && op <= Op::kReturnVoid; }
// The form of an arithmetic op whose second operand is a constant.
constexpr Op WithConstant(Op op) { return op + 1; }

// The member of a GW_BY_STORAGE family, given its first.
constexpr Op ForStorage(Op family, classfile::BasicType type) {
  constexpr std::array<int, 10> kStorage = {0, 0, 1, 2, 3, 4, 5, 4, 5, 6};
  return family + kStorage[static_cast<size_t>(type)];
}
constexpr bool IsInFamily(Op op, Op family) {
  return op >= family && op <= ForStorage(family, classfile::BasicType::kReference);
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_OP_H_
