// Finds which instruction pushed each operand of a verified method, by a simple data-flow analysis.
// The messages of NullPointerException are its only user.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/classfile/bytecodes.h"
#include "runtime/object/class.h"

namespace gangway {

// What is known just before an instruction runs.
struct OperandOrigins {
  // Stands for a slot that different paths have filled by different instructions.
  static constexpr int32_t kAmbiguous = -1;

  // The bci of the instruction that pushed the slot which has `depth` slots above it.
  int32_t At(size_t depth) const {
    return depth < stack.size() ? stack[stack.size() - 1 - depth] : kAmbiguous;
  }
  // Whether a store to the local variable may have come before. Only the first 64 are tracked.
  bool MayBeWritten(uint32_t local) const { return local >= 64 || (written >> local & 1) != 0; }

  std::vector<int32_t> stack;
  uint64_t written = 0;  // A bit for each local variable that has been stored to.
};

// Empty if the method is so large that the analysis gives up.
std::optional<OperandOrigins> FindOperandOrigins(const Method& method, uint32_t bci);

// How many stack slots an instruction pops.
int SlotsPopped(const classfile::ConstantPool& pool, const classfile::Instruction& instruction);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_LANG_OPERAND_ORIGINS_H_
