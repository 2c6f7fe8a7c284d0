// Finds which instruction pushed each operand of a verified method.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/classfile/bytecodes.h"
#include "runtime/object/class.h"

namespace gangway {

// The state just before an instruction.
struct OperandOrigins {
  static constexpr int32_t kAmbiguous = -1;

  // The bci behind the slot that has `depth` slots above it.
  int32_t At(size_t depth) const {
    return depth < stack.size() ? stack[stack.size() - 1 - depth] : kAmbiguous;
  }
  bool MayBeWritten(uint32_t local) const { return local >= 64 || (written >> local & 1) != 0; }

  std::vector<int32_t> stack;
  uint64_t written = 0;  // A bit for each of the first locals.
};

// Empty for a method too large to be worth it.
std::optional<OperandOrigins> FindOperandOrigins(const Method& method, uint32_t bci);

// The stack slots that an instruction takes.
int SlotsPopped(const classfile::ConstantPool& pool, const classfile::Instruction& instruction);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_
