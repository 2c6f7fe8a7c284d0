// The bytecode's operand stack, as the translator sees it. Each position has a
// home register. An entry is a constant, or names its own home, a lower home or a
// local; at the end of a block all entries go home.
#ifndef GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_
#define GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_

#include <span>

#include "absl/container/inlined_vector.h"
#include "interp/translate/emitter.h"

namespace gangway::interp {

class OperandStack {
 public:
  using Entries = absl::InlinedVector<Operand, 8>;

  OperandStack(Emitter& emitter, int base) : emitter_(emitter), base_(base) {}

  int base() const { return base_; }
  // The home of the next value pushed.
  int top() const { return base_ + static_cast<int>(entries_.size()); }
  const Entries& entries() const { return entries_; }
  void Reset(Entries entries) { entries_ = std::move(entries); }
  std::span<Operand> Top(int slots) { return std::span(entries_).last(slots); }

  void Push(Operand value, int slots = 1);
  // Pushes the value that an instruction will write to the returned register.
  int PushResult(int slots = 1);
  Operand Pop(int slots = 1);
  // Pops into a register, which for a constant is its home.
  int PopRegister(int slots = 1);
  void Drop(int slots) { entries_.resize(entries_.size() - slots); }

  // Sends the top `slots` entries home, or all.
  void Settle(int slots);
  void Settle() { Settle(static_cast<int>(entries_.size())); }
  // The entries once they are home, less what is known of their values.
  Entries Settled() const;
  // Before `reg` is overwritten, sends home the entries that name it.
  void Release(int reg);
  // Writes `value`, which was just popped, to a local.
  void StoreTo(int reg, Operand value);
  // The dup family: copies the top `count` entries to below the next `depth`.
  void Duplicate(int count, int depth);

 private:
  Emitter& emitter_;
  const int base_;
  Entries entries_;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_OPERAND_STACK_H_
