// The opcodes of register code, and what can be asked about each: its operands, its traits and the
// ops that it is related to. All of it is derived from op_list.h. The numbering of the opcodes
// means nothing.
#ifndef GANGWAY_INTERP_ISA_OP_H_
#define GANGWAY_INTERP_ISA_OP_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/check.h"
#include "interp/isa/op_list.h"
#include "interp/isa/operands.h"
#include "runtime/classfile/descriptor.h"

namespace gangway::interp {

enum class Op : uint16_t {
#define GW_ENUMERATOR(name, ...) k##name,
  GW_OPS(GW_ENUMERATOR)
#undef GW_ENUMERATOR
  // The last two are no instructions. A label marks a place in the translator's graph.
  kLabel,
  kNone,
};

// How many ops have a handler.
inline constexpr size_t kOpCount = static_cast<size_t>(Op::kLabel);
inline constexpr size_t kRegisterOperands = 3;
// All calls have one size, so that a return finds the next instruction without knowing the op.
inline constexpr size_t kCallSize = 32;

enum Trait : uint16_t {
  kPure = 1,           // It does nothing but write its result.
  kNeedsSite = 2,      // It may throw or reach a safepoint.
  kNoFallThrough = 4,  // It never goes on to the next instruction.
  kCommutes = 8,       // Its two inputs may be exchanged.
  kSwitches = 16,      // A table of cases follows it.
  kCalls = 32,         // It may push a frame, which overwrites all from its first argument up.
  kDirect = 64,        // It is a call that always runs kCallee, with the bytecode's own arguments.
  kReturns = 128,
};

// The ways to read and write the heap. Each is a family of ops, with one for each Storage.
enum class Access : uint8_t {
  kNone,
  kGetField,
  kPutField,
  kPutVolatile,
  kGetStatic,
  kPutStatic,
  kPutVolatileStatic,
  kGetElement,
  kPutElement,
  kCount,
};
enum class Storage : uint8_t { kBoolean, kByte, kChar, kShort, k32, k64, kRef, kCount };

// The relations that op_list.h can declare.

// The branch that is taken exactly when this one is not.
struct Negation {
  Op op = Op::kNone;
};
// The form of a branch or jump that polls when it is taken, for the back edge of a loop.
struct PollingForm {
  Op op = Op::kNone;
};
// The form of an arithmetic op whose second input is an immediate.
struct ConstantForm {
  Op op = Op::kNone;
};
// The branch that is taken when this type test would give true.
struct BranchForm {
  Op op = Op::kNone;
};
struct Accesses {
  Access access = Access::kNone;
  Storage storage = {};
};

struct OpInfo {
  // Takes the operands, traits and relations of a row of op_list.h.
  template <typename... Facts>
  constexpr explicit OpInfo(std::string_view op_name, Facts... facts) : name(op_name) {
    (Add(facts), ...);
    if (Is(kCalls)) size = kCallSize;
  }

  template <typename Key>
  constexpr bool Has(Key /*key*/) const {
    return (immediates & Key::kBit) != 0;
  }
  constexpr bool Is(Trait trait) const { return (traits & trait) != 0; }
  constexpr bool writes() const { return registers[0].role == RegisterUse::kResult; }

  std::string_view name;
  uint32_t immediates = 0;  // A set of Immediate::kBit.
  std::array<RegisterUse, kRegisterOperands> registers;
  uint16_t traits = 0;
  Negation negation;
  PollingForm polling_form;
  ConstantForm constant_form;
  BranchForm branch_form;
  Accesses accesses;
  uint8_t size = 16;  // In bytes.
  uint8_t register_count = 0;

 private:
  constexpr void Add(RegisterUse use) { registers[register_count++] = use; }
  template <ImmediateId kId, typename T, size_t kOffset>
  constexpr void Add(Immediate<kId, T, kOffset> key) {
    immediates |= key.kBit;
    size = std::max(size, static_cast<uint8_t>((key.kEnd + 7) / 8 * 8));
  }
  constexpr void Add(Trait trait) { traits |= trait; }
  constexpr void Add(Negation relation) { negation = relation; }
  constexpr void Add(PollingForm relation) { polling_form = relation; }
  constexpr void Add(ConstantForm relation) { constant_form = relation; }
  constexpr void Add(BranchForm relation) { branch_form = relation; }
  constexpr void Add(Accesses relation) { accesses = relation; }
};

inline constexpr auto kOpInfo = [] {
  using enum ValueType;
#define GW_FACTS(...) __VA_OPT__(, ) __VA_ARGS__
#define GW_INFO(name, operands, traits, ...) OpInfo(#name GW_FACTS operands GW_FACTS traits),
  return std::to_array({GW_OPS(GW_INFO) OpInfo("Label")});
#undef GW_INFO
#undef GW_FACTS
}();

constexpr const OpInfo& InfoOf(Op op) { return kOpInfo[static_cast<size_t>(op)]; }

// True of the conditional branches, but not of Jump, Loop or the switches.
constexpr bool IsBranch(Op op) { return InfoOf(op).negation.op != Op::kNone; }
constexpr bool IsSwitch(Op op) { return InfoOf(op).Is(kSwitches); }
constexpr bool IsCall(Op op) { return InfoOf(op).Is(kCalls); }
constexpr bool IsReturn(Op op) { return InfoOf(op).Is(kReturns); }
constexpr Access AccessOf(Op op) { return InfoOf(op).accesses.access; }

// Follows a relation that the op must have.
constexpr Op Related(auto relation) {
  GW_ASSERT(relation.op != Op::kNone);
  return relation.op;
}
constexpr Op Negated(Op branch) { return Related(InfoOf(branch).negation); }
constexpr Op WithPoll(Op branch_or_jump) { return Related(InfoOf(branch_or_jump).polling_form); }
constexpr Op WithConstant(Op arithmetic) { return Related(InfoOf(arithmetic).constant_form); }

constexpr Storage StorageOf(classfile::BasicType type) {
  using enum classfile::BasicType;
  switch (type) {
      // clang-format off
    case kBoolean:            return Storage::kBoolean;
    case kByte:               return Storage::kByte;
    case kChar:               return Storage::kChar;
    case kShort:              return Storage::kShort;
    case kInt: case kFloat:   return Storage::k32;
    case kLong: case kDouble: return Storage::k64;
    default:                  return Storage::kRef;
      // clang-format on
  }
}

// The op that makes this kind of access to a field or an element of this type.
inline Op AccessOp(Access access, classfile::BasicType type) {
  static constexpr auto kOps = [] {
    using Family = std::array<Op, static_cast<size_t>(Storage::kCount)>;
    std::array<Family, static_cast<size_t>(Access::kCount)> ops{};
    for (size_t i = 0; i < kOpCount; ++i) {
      const Accesses each = kOpInfo[i].accesses;
      ops[static_cast<size_t>(each.access)][static_cast<size_t>(each.storage)] = static_cast<Op>(i);
    }
    return ops;
  }();
  GW_ASSERT(access != Access::kNone && type != classfile::BasicType::kVoid);
  return kOps[static_cast<size_t>(access)][static_cast<size_t>(StorageOf(type))];
}

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_ISA_OP_H_
