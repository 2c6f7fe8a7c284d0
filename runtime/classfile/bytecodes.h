// What the verifier and the translator know about each bytecode, and how they decode one.
#ifndef GANGWAY_RUNTIME_CLASSFILE_BYTECODES_H_
#define GANGWAY_RUNTIME_CLASSFILE_BYTECODES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/classfile/bytecode_list.h"
#include "runtime/classfile/constant_pool.h"
#include "runtime/classfile/descriptor.h"

namespace gangway::classfile {

enum class Bytecode : uint8_t {
#define GANGWAY_ENUMERATOR(opcode, op, ...) op = (opcode),
  GANGWAY_BYTECODES(GANGWAY_ENUMERATOR)
#undef GANGWAY_ENUMERATOR
};

inline constexpr size_t kBytecodeCount = [] {
  size_t count = 0;
  bool is_dense = true;
#define GANGWAY_COUNT(opcode, ...) is_dense &= (opcode) == count++;
  GANGWAY_BYTECODES(GANGWAY_COUNT)
#undef GANGWAY_COUNT
  return is_dense ? count : 0;
}();
static_assert(kBytecodeCount != 0, "an opcode must be the index of its row");

// How a bytecode's operands are encoded. The comments name the members of Instruction that Decode
// puts them in.
enum class Format : uint8_t {
  kNone,
  kImplicitLocal,  // index
  kImplicitValue,  // value
  kLocal,          // index
  kByte,           // value
  kShort,          // value
  kArrayType,      // value
  kConstant8,      // index
  kConstant,       // index
  kIncrement,      // index, value
  kInterfaceCall,  // index; value is the count of argument slots
  kDynamicCall,    // index
  kMultiArray,     // index; value is the count of dimensions
  kBranch,         // target
  kWideBranch,     // target
  kTableSwitch,    // target, cases
  kLookupSwitch,   // target, cases
  kWide,
};

// Where control can go after a bytecode. kBranch is a conditional branch.
enum class Flow : uint8_t { kNext, kBranch, kGoto, kJsr, kSwitch, kRet, kReturn, kThrow };

// `pops` and `pushes` list stack values, the deepest first:
//   I J F D  an int (or a narrower type), a long, a float, a double
//   A        a reference; astore also takes a return address
//   R        a return address
//   *        whatever the constant, or multianewarray's count, calls for
//   1 to 4   single slots of any type, which pop, dup and swap rearrange
struct BytecodeInfo {
  std::string_view name;
  std::string_view pops;
  std::string_view pushes;
  Format format;
  Flow flow;
  Bytecode normal;  // The form that Decode gives for it; see Instruction::op.
  int8_t implicit;  // The local or the value that the opcode itself stands for.
};

inline constexpr BytecodeInfo kBytecodeInfo[kBytecodeCount] = {
#define GANGWAY_INFO(opcode, op, name, format, pops, pushes, flow, normal, implicit) \
  {name, pops, pushes, Format::format, Flow::flow, Bytecode::normal, implicit},
    GANGWAY_BYTECODES(GANGWAY_INFO)
#undef GANGWAY_INFO
};

constexpr const BytecodeInfo& InfoOf(Bytecode op) { return kBytecodeInfo[static_cast<size_t>(op)]; }
constexpr std::string_view NameOf(Bytecode op) { return InfoOf(op).name; }

// False for jsr: it is the subroutine's ret that reaches the next instruction.
constexpr bool FallsThrough(Bytecode op) {
  return InfoOf(op).flow == Flow::kNext || InfoOf(op).flow == Flow::kBranch;
}

// Whether the instruction has a `target`: the conditional branches, goto, jsr and the switches.
constexpr bool IsBranch(Bytecode op) {
  const Flow flow = InfoOf(op).flow;
  return flow == Flow::kBranch || flow == Flow::kGoto || flow == Flow::kJsr ||
         flow == Flow::kSwitch;
}

constexpr bool IsFieldAccess(Bytecode op) {
  return op >= Bytecode::kGetstatic && op <= Bytecode::kPutfield;
}
constexpr bool IsInvoke(Bytecode op) {
  return op >= Bytecode::kInvokevirtual && op <= Bytecode::kInvokedynamic;
}

// The type of element that an array load or store accesses. kByte also stands for booleans.
constexpr BasicType ArrayElementOf(Bytecode op) {
  using enum Bytecode;
  switch (op) {
      // clang-format off
    case kIaload: case kIastore: return BasicType::kInt;
    case kLaload: case kLastore: return BasicType::kLong;
    case kFaload: case kFastore: return BasicType::kFloat;
    case kDaload: case kDastore: return BasicType::kDouble;
    case kBaload: case kBastore: return BasicType::kByte;
    case kCaload: case kCastore: return BasicType::kChar;
    case kSaload: case kSastore: return BasicType::kShort;
    default:                     return BasicType::kReference;
      // clang-format on
  }
}

// The operand of newarray is one of these codes for a primitive type.
inline constexpr int kFirstArrayType = 4;
inline constexpr int kLastArrayType = 11;
constexpr BasicType NewArrayElement(int value) {
  return TypeOf("ZCFDBSIJ"[value - kFirstArrayType]);
}

// A decoded bytecode.
struct Instruction {
  // Bytecodes that differ only in encoding are given as one: iload_0 and wide iload are kIload,
  // every int constant is kSipush, ldc_w and ldc2_w are kLdc, goto_w is kGoto and jsr_w is kJsr.
  Bytecode op = Bytecode::kNop;
  // The opcode as it stands in the code, which is kWide for a wide form.
  Bytecode raw = Bytecode::kNop;
  // The index of a local variable or of a constant.
  uint16_t index = 0;
  int32_t value = 0;
  uint32_t bci = 0;
  uint32_t length = 1;
  // The bytecode index that a branch leads to, or the default of a switch.
  uint32_t target = 0;
  uint32_t case_count = 0;
  // Points at a switch's first case. For a tableswitch, `value` is the key of that case.
  const uint8_t* cases = nullptr;

  int32_t CaseKey(size_t i) const {
    return static_cast<int32_t>(op == Bytecode::kTableswitch ? value + i : ReadU32(cases + i * 8));
  }
  uint32_t CaseTarget(size_t i) const {
    return bci + ReadU32(op == Bytecode::kTableswitch ? cases + i * 4 : cases + i * 8 + 4);
  }
};

// Calls `visit` with each place that a branch, jsr or switch names.
template <typename Visitor>
void ForEachTarget(const Instruction& instruction, Visitor visit) {
  if (IsBranch(instruction.op)) visit(instruction.target);
  for (uint32_t i = 0; i < instruction.case_count; ++i) visit(instruction.CaseTarget(i));
}

// A switch's operands start at a multiple of four.
constexpr uint32_t SwitchOperands(uint32_t bci) { return (bci + 4) & ~uint32_t{3}; }

// Decodes the instruction at `bci`, which must be well-formed.
inline Instruction Decode(std::span<const uint8_t> code, uint32_t bci) {
  const uint8_t* at = &code[bci];
  const BytecodeInfo& info = kBytecodeInfo[*at];
  Instruction result{.op = info.normal, .raw = static_cast<Bytecode>(*at), .bci = bci};
  const auto operands = [&result](uint32_t length, int index, int32_t value) {
    result.length = length;
    result.index = static_cast<uint16_t>(index);
    result.value = value;
  };
  const auto s8 = [](const uint8_t* p) { return static_cast<int8_t>(*p); };
  const auto s16 = [](const uint8_t* p) { return static_cast<int16_t>(ReadU16(p)); };
  switch (info.format) {
      // clang-format off
    case Format::kNone:          break;
    case Format::kImplicitLocal: operands(1, info.implicit, 0); break;
    case Format::kImplicitValue: operands(1, 0, info.implicit); break;
    case Format::kLocal:
    case Format::kConstant8:     operands(2, at[1], 0); break;
    case Format::kByte:
    case Format::kArrayType:     operands(2, 0, s8(at + 1)); break;
    case Format::kShort:         operands(3, 0, s16(at + 1)); break;
    case Format::kConstant:      operands(3, ReadU16(at + 1), 0); break;
    case Format::kIncrement:     operands(3, at[1], s8(at + 2)); break;
    case Format::kMultiArray:    operands(4, ReadU16(at + 1), at[3]); break;
    case Format::kInterfaceCall:
    case Format::kDynamicCall:   operands(5, ReadU16(at + 1), at[3]); break;
    // clang-format on
    case Format::kBranch:
      result.length = 3;
      result.target = bci + s16(at + 1);
      break;
    case Format::kWideBranch:
      result.length = 5;
      result.target = bci + ReadU32(at + 1);
      break;
    case Format::kTableSwitch:
      at = &code[SwitchOperands(bci)];
      result.target = bci + ReadU32(at);
      result.value = static_cast<int32_t>(ReadU32(at + 4));
      result.case_count = ReadU32(at + 8) - ReadU32(at + 4) + 1;
      result.cases = at + 12;
      result.length = SwitchOperands(bci) - bci + 12 + result.case_count * 4;
      break;
    case Format::kLookupSwitch:
      at = &code[SwitchOperands(bci)];
      result.target = bci + ReadU32(at);
      result.case_count = ReadU32(at + 4);
      result.cases = at + 8;
      result.length = SwitchOperands(bci) - bci + 8 + result.case_count * 8;
      break;
    case Format::kWide:
      result.op = static_cast<Bytecode>(at[1]);
      operands(4, ReadU16(at + 2), 0);
      if (result.op == Bytecode::kIinc) operands(6, result.index, s16(at + 4));
      break;
  }
  return result;
}

// Decodes bytes that may hold anything. It refuses, and points `error` at the reason, unless the
// opcode exists, the instruction and its targets lie within the code, and its operands keep the
// rules that need no context (JVMS 4.9.1). Whether a target starts an instruction, and whether
// `index` is in range, is for the caller to check.
std::optional<Instruction> DecodeChecked(std::span<const uint8_t> code, uint32_t bci,
                                         std::string_view& error);

// One line in the manner of javap, such as "getfield #7 // Field Point.x:I".
std::string FormatInstruction(const ConstantPool& pool, std::span<const uint8_t> code,
                              uint32_t bci);

}  // namespace gangway::classfile

#endif  // GANGWAY_RUNTIME_CLASSFILE_BYTECODES_H_
