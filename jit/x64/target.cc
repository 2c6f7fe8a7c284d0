#include "jit/x64/target.h"

#include "jit/x64/emitter.h"

namespace gangway::jit {
namespace {

Need ImmediateOrRegister(const Node* input) {
  return FitsImmediate(input) && !IsFloating(input->type) ? Need::kRegisterOrConstant
                                                          : Need::kRegister;
}

Need NeedOfArithmetic(const Node& node, size_t index) {
  const Node* input = node.input(index);
  if (index == 0) return Need::kRegister;
  switch (node.op) {
    case Op::kDivI:
    case Op::kDivL:
    case Op::kRemI:
    case Op::kRemL:
      return input->number < -1 || input->number > 1 ? Need::kRegisterOrConstant : Need::kRegister;
    case Op::kMinI:
    case Op::kMinL:
    case Op::kMaxI:
    case Op::kMaxL:
    case Op::kCompareL:
      return Need::kRegister;
    default:
      return IsFloating(node.type) ? Need::kRegisterOrConstant : ImmediateOrRegister(input);
  }
}

Need NeedOf(const Node& node, size_t index) {
  const Node* input = node.input(index);
  if (node.Has(kTests)) {
    if (index != 1 || node.test == Test::kFitsArray) return Need::kRegister;
    return ImmediateOrRegister(input);
  }
  switch (node.kind) {
    case Kind::kArithmetic:
      return NeedOfArithmetic(node, index);
    case Kind::kMachine:
      return index == 1 && node.machine_op == MachineOp::kRotateLeft ? Need::kRegisterOrConstant
                                                                     : Need::kRegister;
    case Kind::kLoad:
    case Kind::kStore:
    case Kind::kCompareAndSwap:
    case Kind::kFetchAndAdd:
      if (node.address.has_index && index + 1 == node.inputs.size()) {
        const bool is_small = input->number >= 0 && input->number < 1 << 24;
        return is_small ? Need::kRegisterOrConstant : Need::kRegister;
      }
      return node.kind == Kind::kStore && index == 1 && FitsImmediate(input)
                 ? Need::kRegisterOrConstant
                 : Need::kRegister;
    case Kind::kNewArray:
      return input->number >= 0 && input->number < 1 << 16 ? Need::kRegisterOrConstant
                                                           : Need::kRegister;
    case Kind::kMaterialize:
    case Kind::kCall:
    case Kind::kCallLeaf:
    case Kind::kNewMultiArray:
    case Kind::kKeepAlive:
    case Kind::kReturn:
      return Need::kAnything;
    default:
      return Need::kRegister;
  }
}

}  // namespace

uint32_t SupportedMachineOps() {
  uint32_t ops = UINT32_MAX;
  auto unless = [&](bool is_supported, auto... needy) {
    if (!is_supported) ((ops &= ~(1U << static_cast<int>(needy))), ...);
  };
  unless(__builtin_cpu_supports("popcnt"), MachineOp::kBitCount);
  // Every processor with BMI2 can count zeros.
  unless(__builtin_cpu_supports("bmi2"), MachineOp::kLeadingZeros, MachineOp::kTrailingZeros);
  unless(__builtin_cpu_supports("sse4.1"), MachineOp::kFloor, MachineOp::kCeiling,
         MachineOp::kNearest);
  return ops;
}

const RegisterRules& RulesFor(const CompilerOptions& options) {
  static constexpr RegisterRules kAll = {kGeneralRegisters, kFloatingRegisters, kKeptByC,
                                         kArgumentLocations, NeedOf};
  // No node has more than four inputs.
  static constexpr RegisterRules kFew = {0b1100'1010, 0xf << NumberOf(Location::kFirstFloating),
                                         kKeptByC, kArgumentLocations, NeedOf};
  return options.has_few_registers ? kFew : kAll;
}

MachineCode Emit(const Graph& graph, const Job& job, const Allocation& allocation,
                 const Transitions& transitions, const int32_t& stress_countdown) {
  return Emitter(graph, job, allocation, transitions, stress_countdown).Run();
}

}  // namespace gangway::jit
