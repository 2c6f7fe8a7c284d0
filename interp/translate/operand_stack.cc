#include "interp/translate/operand_stack.h"

namespace gangway::interp {

void OperandStack::Push(StackValue value, int slots) {
  if (slots > 0) entries_.push_back(value);
  if (slots > 1) entries_.emplace_back();
}

Reg OperandStack::PushResult(int slots) {
  Reg home = top();
  Push(StackValue::In(home), slots);
  return home;
}

StackValue OperandStack::Pop(int slots) {
  GW_ASSERT(slots > 0 && static_cast<size_t>(slots) <= entries_.size());
  StackValue value = Top(slots)[0];
  Drop(slots);
  return value;
}

Reg OperandStack::PopRegister(int slots) {
  StackValue value = Pop(slots);
  return value.kind == StackValue::kRegister ? value.reg : emitter_.Copy(top(), value).reg;
}

void OperandStack::SendHome(int slots) {
  emitter_.graph().work += slots;
  Reg home = top() - slots;
  for (StackValue& entry : Top(slots)) {
    entry = emitter_.Copy(home, entry);
    ++home;
  }
}

OperandStack::Entries OperandStack::EntriesAtHome() const {
  Entries settled;
  for (const StackValue& entry : entries_) {
    settled.push_back(entry.kind == StackValue::kUpperHalf
                          ? entry
                          : StackValue::In(base_ + static_cast<int>(settled.size())));
  }
  return settled;
}

void OperandStack::Release(Reg reg) {
  emitter_.graph().work += entries_.size();
  Reg home = base_;
  for (StackValue& entry : entries_) {
    if (entry.IsIn(reg)) entry = emitter_.Copy(home, entry);
    ++home;
  }
}

void OperandStack::StoreTo(Reg reg, StackValue value) {
  if (value.IsIn(reg)) return;
  Release(reg);
  if (value.kind != StackValue::kRegister || value.reg < base_ ||
      !emitter_.Redirect(value.reg, reg)) {
    emitter_.Copy(reg, value);
    return;
  }
  for (StackValue& entry : entries_) {
    if (entry.IsIn(value.reg)) entry.reg = reg;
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
  // An entry needs an instruction only if it names the home of one of the positions that shift.
  auto place = [&](int to, int from) {
    StackValue value = entries_[from];
    bool shifts = value.kind == StackValue::kRegister && value.reg >= base_ + first;
    entries_[to] = shifts ? emitter_.Copy(base_ + to, value) : value;
  };
  for (int i = end - 1; i >= first; --i) place(i + count, i);
  for (int i = 0; i < count; ++i) place(first + i, end + i);
}

}  // namespace gangway::interp
