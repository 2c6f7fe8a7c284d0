// The bytecode's operand stack, as the translator sees it.
//
// Each position of the stack has a home, which is the register where an instruction puts a result
// for that position. An entry need not be at home: it may be a constant, or name a local or the
// home of a lower position. That is how loads, constants and dup come to cost no instruction. An
// entry is copied home only when it has to be: as an argument of a call, at the end of a block, or
// before the register that it names is overwritten.
#ifndef GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_
#define GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_

#include <span>

#include "absl/container/inlined_vector.h"
#include "interp/translate/emitter.h"

namespace gangway::interp {

class OperandStack {
 public:
  using Entries = absl::InlinedVector<StackValue, 8>;

  OperandStack(Emitter& emitter, Reg base) : emitter_(emitter), base_(base) {}

  Reg base() const { return base_; }
  // The home of the next value pushed.
  Reg top() const { return base_ + static_cast<int>(entries_.size()); }
  const Entries& entries() const { return entries_; }
  void Reset(Entries entries) { entries_ = std::move(entries); }
  std::span<StackValue> Top(int slots) { return std::span(entries_).last(slots); }

  void Push(StackValue value, int slots = 1);
  // Pushes the value that an instruction will write to the returned register.
  Reg PushResult(int slots = 1);
  StackValue Pop(int slots = 1);
  // Pops a value and gives its register. A constant is first copied to its home.
  Reg PopRegister(int slots = 1);
  void Drop(int slots) { entries_.resize(entries_.size() - slots); }

  // Copies the top `slots` entries to their homes, or all entries.
  void SendHome(int slots);
  void SendHome() { SendHome(static_cast<int>(entries_.size())); }
  // The entries as they are after SendHome, without what is known about their values.
  Entries EntriesAtHome() const;
  // Before `reg` is overwritten, sends home the entries that name it.
  void Release(Reg reg);
  // Writes `value`, which was just popped, to a local.
  void StoreTo(Reg reg, StackValue value);
  // For dup and its kin: copies the top `count` entries to below the next `depth`.
  void Duplicate(int count, int depth);

 private:
  Emitter& emitter_;
  const Reg base_;
  Entries entries_;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_
