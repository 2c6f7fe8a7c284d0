#include "runtime/jdk/natives/lang/operand_origins.h"

#include <algorithm>
#include <map>

#include "runtime/classfile/attributes.h"

namespace gangway {
namespace {

using classfile::Bytecode;
using classfile::ConstantPool;
using classfile::Instruction;

// The most work that one analysis may do, counted as instructions visited plus slots copied.
constexpr int64_t kBudget = 1'000'000;

int SlotsOfDescriptor(std::string_view descriptor) {
  return SlotCount(classfile::TypeOf(descriptor[0]));
}

// `letters` is a list of types from the table of bytecodes, where a star stands for what depends on
// the instruction's constant.
int SlotsOfLetters(std::string_view letters, int for_star) {
  int slots = 0;
  for (const char letter : letters) {
    slots += letter == '*' ? for_star : SlotCount(classfile::TypeOf(letter));
  }
  return slots;
}

int SlotsPushed(const ConstantPool& pool, const Instruction& instruction) {
  const std::string_view letters = InfoOf(instruction.op).pushes;
  if (letters != "*") return SlotsOfLetters(letters, 0);
  if (instruction.op == Bytecode::kLdc) return instruction.raw == Bytecode::kLdc2W ? 2 : 1;
  const std::string_view descriptor = pool.Member(instruction.index).descriptor;
  return SlotsOfDescriptor(descriptor[0] == '(' ? classfile::ReturnDescriptor(descriptor)
                                                : descriptor);
}

// Changes `state` as the instruction would. A cast, a dup or a swap passes on the origins of its
// operands.
void Apply(const ConstantPool& pool, const Instruction& instruction, OperandOrigins& state) {
  const Bytecode op = instruction.op;
  if (op == Bytecode::kCheckcast) return;
  std::vector<int32_t>& stack = state.stack;
  const size_t popped = std::min<size_t>(SlotsPopped(pool, instruction), stack.size());
  const size_t base = stack.size() - popped;
  if (op >= Bytecode::kPop && op <= Bytecode::kSwap && popped == InfoOf(op).pops.size()) {
    for (const char digit : InfoOf(op).pushes) stack.push_back(stack[base + digit - '1']);
  } else {
    stack.insert(stack.end(), SlotsPushed(pool, instruction),
                 static_cast<int32_t>(instruction.bci));
  }
  const auto first = stack.begin() + static_cast<ptrdiff_t>(base);
  stack.erase(first, first + static_cast<ptrdiff_t>(popped));
  if (op >= Bytecode::kIstore && op <= Bytecode::kAstore && instruction.index < 64) {
    state.written |= uint64_t{popped == 2 ? 3U : 1U} << instruction.index;
  }
}

void Merge(const OperandOrigins& from, OperandOrigins& into) {
  into.written |= from.written;
  for (size_t i = 0; i < std::min(from.stack.size(), into.stack.size()); ++i) {
    if (into.stack[i] != from.stack[i]) into.stack[i] = OperandOrigins::kAmbiguous;
  }
}

}  // namespace

int SlotsPopped(const ConstantPool& pool, const Instruction& instruction) {
  const std::string_view letters = InfoOf(instruction.op).pops;
  if (!letters.ends_with('*')) return SlotsOfLetters(letters, 0);
  if (instruction.op == Bytecode::kMultianewarray) return instruction.value;
  const std::string_view descriptor = pool.Member(instruction.index).descriptor;
  return SlotsOfLetters(letters, descriptor[0] == '(' ? classfile::ParameterSlots(descriptor)
                                                      : SlotsOfDescriptor(descriptor));
}

// Sweeps the code in order, again for as long as new branch targets turn up, and stops on first
// reaching `bci`. As on HotSpot, a store that comes later in a loop therefore does not count.
std::optional<OperandOrigins> FindOperandOrigins(const Method& method, uint32_t bci) {
  const ConstantPool pool = method.holder->pool();
  const classfile::CodeAttribute code = method.bytecode();
  std::map<uint32_t, OperandOrigins> joins = {{0, {}}};
  for (size_t i = 0; i < code.handler_count(); ++i) {
    joins[code.handler(i).handler].stack = {OperandOrigins::kAmbiguous};
  }
  int64_t budget = kBudget;
  const auto flow = [&](const OperandOrigins& state, uint32_t target) {
    budget -= static_cast<int64_t>(state.stack.size()) + 1;
    if (budget > 0) Merge(state, joins.try_emplace(target, state).first->second);
  };
  for (size_t known = 0; known != joins.size();) {
    known = joins.size();
    OperandOrigins state;
    bool reached = false;
    for (uint32_t at = 0; at < code.code().size();) {
      if (--budget < 0) return std::nullopt;
      if (const auto join = joins.find(at); join != joins.end()) {
        if (reached) Merge(state, join->second);
        state = join->second;
        budget -= static_cast<int64_t>(state.stack.size());
        reached = true;
      }
      const Instruction instruction = classfile::Decode(code.code(), at);
      at += instruction.length;
      if (!reached) continue;
      if (instruction.bci == bci) return state;
      if (instruction.op == Bytecode::kJsr) flow(state, at);
      Apply(pool, instruction, state);
      ForEachTarget(instruction, [&](uint32_t target) { flow(state, target); });
      reached = FallsThrough(instruction.op);
    }
  }
  return std::nullopt;
}

}  // namespace gangway
