#include "interp/translate/operand_stack.h"

namespace gangway::interp {

void OperandStack::Push(Operand value, int slots) {
  if (slots > 0) entries_.push_back(value);
  if (slots > 1) entries_.emplace_back();
}

int OperandStack::PushResult(int slots) {
  int home = top();
  Push(Operand::In(home), slots);
  return home;
}

Operand OperandStack::Pop(int slots) {
  Operand value = Top(slots)[0];
  Drop(slots);
  return value;
}

int OperandStack::PopRegister(int slots) {
  Operand value = Pop(slots);
  return value.kind == Operand::kRegister ? value.reg : emitter_.Copy(top(), value).reg;
}

void OperandStack::Settle(int slots) {
  emitter_.graph().work += slots;
  int home = top() - slots;
  for (Operand& entry : Top(slots)) entry = emitter_.Copy(home++, entry);
}

OperandStack::Entries OperandStack::Settled() const {
  Entries settled;
  for (const Operand& entry : entries_) {
    settled.push_back(entry.kind == Operand::kUpperHalf
                          ? entry
                          : Operand::In(base_ + static_cast<int>(settled.size())));
  }
  return settled;
}

void OperandStack::Release(int reg) {
  emitter_.graph().work += entries_.size();
  int home = base_;
  for (Operand& entry : entries_) {
    if (entry.IsIn(reg)) entry = emitter_.Copy(home, entry);
    ++home;
  }
}

void OperandStack::StoreTo(int reg, Operand value) {
  if (value.IsIn(reg)) return;
  Release(reg);
  if (value.kind != Operand::kRegister || value.reg < base_ || !emitter_.Redirect(value.reg, reg)) {
    emitter_.Copy(reg, value);
    return;
  }
  for (Operand& entry : entries_) {
    if (entry.IsIn(value.reg)) entry.reg = static_cast<Reg>(reg);
  }
}

void OperandStack::Duplicate(int count, int depth) {
  int end = static_cast<int>(entries_.size());
  int first = end - count - depth;
  entries_.resize(end + count);
  if (depth == 0) {
    std::copy_n(&entries_[first], count, &entries_[end]);
    return;
  }
  // Only a value whose home is among those that shift has to move.
  auto place = [&](int to, int from) {
    Operand value = entries_[from];
    bool shifts = value.kind == Operand::kRegister && value.reg >= base_ + first;
    entries_[to] = shifts ? emitter_.Copy(base_ + to, value) : value;
  };
  for (int i = end - 1; i >= first; --i) place(i + count, i);
  for (int i = 0; i < count; ++i) place(first + i, end + i);
}

}  // namespace gangway::interp
