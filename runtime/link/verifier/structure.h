// Checks the rules for code that need no types (JVMS 4.9.1), such as that operands are in range and
// that branches lead to instructions. They hold for every instruction, reachable or not, and the
// later stages rely on them.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_STRUCTURE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_STRUCTURE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/classfile/attributes.h"
#include "runtime/classfile/bytecodes.h"
#include "runtime/link/verifier/context.h"

namespace gangway::verifier {

struct Handler {
  bool Covers(uint32_t bci) const { return bci >= start && bci < end; }

  uint32_t start;
  uint32_t end;
  uint32_t target;
  Type caught;
};

// A method that has passed these checks, with what they have found out about it.
struct Body {
  enum Mark : uint8_t { kInstruction = 1, kJumpTarget = 2, kStartsTry = 4 };

  bool Has(uint32_t bci, Mark mark) const { return bci < marks.size() && (marks[bci] & mark) != 0; }

  const Method& method;
  classfile::CodeAttribute attribute;
  std::span<const uint8_t> code;
  std::vector<uint8_t> marks;  // A set of Mark for each bci.
  std::vector<Handler> handlers;
  bool has_subroutines = false;
};

std::optional<Body> CheckStructure(Context& context, const Method& method);

// The type that ldc pushes for a constant, or kTop if it cannot load that constant.
Type TypeOfLoadable(Context& context, uint16_t index);

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_STRUCTURE_H_
