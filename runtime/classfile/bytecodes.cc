// Checks single instructions of untrusted code, and formats instructions for the disassembler.
#include "runtime/classfile/bytecodes.h"

#include <bit>
#include <cstdio>

namespace gangway::classfile {
namespace {

constexpr std::string_view kPastTheEnd = "Instruction runs past the end of the code";

int64_t ReadS32(const uint8_t* at) { return static_cast<int32_t>(ReadU32(at)); }

// Each Check function returns the reason for refusing the instruction, which is empty if it is
// sound.

// Checks that Decode may be called, and that the instruction ends within the code.
std::string_view CheckExtent(std::span<const uint8_t> code, uint32_t bci) {
  if (bci >= code.size()) return kPastTheEnd;
  if (code[bci] >= kBytecodeCount) return "Bad instruction";
  const Format format = kBytecodeInfo[code[bci]].format;
  if (format == Format::kTableSwitch || format == Format::kLookupSwitch) {
    const bool table = format == Format::kTableSwitch;
    const size_t cases = SwitchOperands(bci) + (table ? 12 : 8);
    if (cases > code.size()) return kPastTheEnd;
    const uint8_t* at = &code[SwitchOperands(bci)];
    const int64_t count = table ? ReadS32(at + 8) - ReadS32(at + 4) + 1 : ReadS32(at + 4);
    if (table && count < 1) return "low must be less than or equal to high in tableswitch";
    if (count < 0) return "Negative number of pairs in lookupswitch";
    return cases + count * (table ? 4 : 8) > code.size() ? kPastTheEnd : "";
  }
  // All other instructions are short, so a padded copy is safe to decode.
  uint8_t copy[6] = {};
  for (size_t i = 0; i < sizeof(copy) && bci + i < code.size(); ++i) copy[i] = code[bci + i];
  if (bci + Decode(copy, 0).length > code.size()) return kPastTheEnd;
  if (format == Format::kWide) {
    const Format widened = copy[1] < kBytecodeCount ? kBytecodeInfo[copy[1]].format : Format::kNone;
    if (widened != Format::kLocal && widened != Format::kIncrement) return "Bad wide instruction";
  }
  return {};
}

std::string_view CheckOperands(std::span<const uint8_t> code, const Instruction& instruction) {
  constexpr std::string_view kBadTarget = "Illegal target of jump or branch";
  if (IsBranch(instruction.op) && instruction.target >= code.size()) return kBadTarget;
  for (uint32_t i = 0; i < instruction.case_count; ++i) {
    if (instruction.CaseTarget(i) >= code.size()) return kBadTarget;
    if (i > 0 && instruction.CaseKey(i - 1) >= instruction.CaseKey(i)) {
      return "Bad lookupswitch instruction";
    }
  }
  const uint8_t last = code[instruction.bci + instruction.length - 1];
  switch (InfoOf(instruction.op).format) {
    case Format::kArrayType:
      return last < kFirstArrayType || last > kLastArrayType ? "Illegal primitive array type" : "";
    case Format::kMultiArray:
      return last == 0 ? "Illegal dimension in multianewarray instruction" : "";
    case Format::kInterfaceCall:
      return last != 0 ? "Fourth operand byte of invokeinterface must be zero" : "";
    case Format::kDynamicCall:
      return last != 0 || instruction.value != 0
                 ? "Third and fourth operand bytes of invokedynamic must be zero"
                 : "";
    default:
      return {};
  }
}

std::string FormatNumber(const char* format, double value) {
  char text[40];
  return {text, static_cast<size_t>(std::snprintf(text, sizeof(text), format, value))};
}

// Keeps a name or a string on one line, and away from the terminal's controls.
std::string Escaped(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string result;
  for (const unsigned char c : text) {
    if (c < ' ' || c == 0x7f) {
      result.append("\\u00").append({kHex[c >> 4], kHex[c & 15]});
    } else {
      result += static_cast<char>(c);
    }
  }
  return result;
}

std::string FormatConstant(const ConstantPool& pool, uint16_t index) {
  const auto member = [&](const std::string& prefix) {
    const auto [name, descriptor] = pool.Member(index);
    return prefix + Escaped(name) + ':' + Escaped(descriptor);
  };
  const auto text = [&](const char* kind, uint16_t i) { return kind + Escaped(pool.Text(i)); };
  switch (pool.tag(index)) {
    case Tag::kInteger:
      return "int " + std::to_string(static_cast<int32_t>(pool.Bits32(index)));
    case Tag::kLong:
      return "long " + std::to_string(static_cast<int64_t>(pool.Bits64(index)));
    case Tag::kFloat:
      return FormatNumber("float %.9g", std::bit_cast<float>(pool.Bits32(index)));
    case Tag::kDouble:
      return FormatNumber("double %.17g", std::bit_cast<double>(pool.Bits64(index)));
    case Tag::kClass:
      return text("class ", index);
    case Tag::kString:
      return text("String ", index);
    case Tag::kMethodType:
      return text("MethodType ", index);
    case Tag::kFieldRef:
      return member(text("Field ", pool.Owner(index)) + '.');
    case Tag::kMethodRef:
      return member(text("Method ", pool.Owner(index)) + '.');
    case Tag::kInterfaceMethodRef:
      return member(text("InterfaceMethod ", pool.Owner(index)) + '.');
    case Tag::kMethodHandle:
      return "MethodHandle " + FormatConstant(pool, pool.MemberOfHandle(index));
    case Tag::kDynamic:
      return member("Dynamic #" + std::to_string(pool.Owner(index)) + ':');
    case Tag::kInvokeDynamic:
      return member("InvokeDynamic #" + std::to_string(pool.Owner(index)) + ':');
    default:
      return "invalid constant";
  }
}

std::string FormatOperands(const ConstantPool& pool, const Instruction& instruction) {
  const std::string index = std::to_string(instruction.index);
  const std::string value = std::to_string(instruction.value);
  const bool wide = instruction.raw == Bytecode::kWide;
  switch (InfoOf(wide ? instruction.op : instruction.raw).format) {
    case Format::kLocal:
      return ' ' + index;
    case Format::kByte:
    case Format::kShort:
      return ' ' + value;
    case Format::kArrayType:
      return ' ' + std::string(KeywordOf(NewArrayElement(instruction.value)));
    case Format::kIncrement:
      return ' ' + index + ", " + value;
    case Format::kConstant8:
    case Format::kConstant:
    case Format::kDynamicCall:
      return " #" + index + " // " + FormatConstant(pool, instruction.index);
    case Format::kInterfaceCall:
    case Format::kMultiArray:
      return " #" + index + ", " + value + " // " + FormatConstant(pool, instruction.index);
    case Format::kBranch:
    case Format::kWideBranch:
      return ' ' + std::to_string(instruction.target);
    case Format::kTableSwitch:
    case Format::kLookupSwitch: {
      std::string text = " { ";
      for (uint32_t i = 0; i < instruction.case_count; ++i) {
        text += std::to_string(instruction.CaseKey(i)) + ": " +
                std::to_string(instruction.CaseTarget(i)) + ", ";
      }
      return text + "default: " + std::to_string(instruction.target) + " }";
    }
    default:
      return {};
  }
}

}  // namespace

std::optional<Instruction> DecodeChecked(std::span<const uint8_t> code, uint32_t bci,
                                         std::string_view& error) {
  error = CheckExtent(code, bci);
  if (!error.empty()) return std::nullopt;
  const Instruction instruction = Decode(code, bci);
  error = CheckOperands(code, instruction);
  if (!error.empty()) return std::nullopt;
  return instruction;
}

std::string FormatInstruction(const ConstantPool& pool, std::span<const uint8_t> code,
                              uint32_t bci) {
  const Instruction instruction = Decode(code, bci);
  std::string text(NameOf(instruction.raw));
  if (instruction.raw == Bytecode::kWide) text.append(" ").append(NameOf(instruction.op));
  return text + FormatOperands(pool, instruction);
}

}  // namespace gangway::classfile
