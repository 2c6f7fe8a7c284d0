#include "interp/translate/emitter.h"

namespace gangway::interp {

Node& Emitter::Emit(Op op, Origin origin, Reg a, Reg b, Reg c) {
  definitions_.clear();
  if (InfoOf(op).writes()) definitions_.push_back(static_cast<uint32_t>(graph_.nodes.size()));
  Node& node = graph_.nodes.emplace_back(op, origin);
  node.is_cold = cold_;
  node.operands.a = a;
  node.operands.b = b;
  node.operands.c = c;
  return node;
}

void Emitter::Place(Label label) {
  if (!graph_.nodes.empty()) {
    const Node& last = graph_.nodes.back();
    if (last.op == Op::kJump && last.label == label && last.is_cold == cold_) RemoveLast();
  }
  Emit(Op::kLabel, {}).label = label;
}

StackValue Emitter::Copy(Reg to, StackValue value) {
  if (value.kind == StackValue::kUpperHalf || value.IsIn(to)) return value;
  if (value.kind == StackValue::kRegister) {
    Emit(Op::kMove, {}, to, value.reg);
  } else if (value.bits <= UINT32_MAX) {
    Emit(Op::kConst, {}, to).Set(kConstant32, static_cast<int32_t>(value.bits));
  } else {
    Emit(Op::kConstWide, {}, to).Set(kConstant64, value.bits);
  }
  if (value.is_constant()) graph_.nodes.back().type = value.type;
  value.kind = StackValue::kRegister;
  value.reg = to;
  return value;
}

bool Emitter::Redirect(Reg from, Reg to) {
  if (definitions_.empty() || graph_.nodes[definitions_[0]].operands.a != from) return false;
  for (uint32_t index : definitions_) graph_.nodes[index].operands.a = to;
  return true;
}

const Node* Emitter::LastWriterOf(Reg reg) const {
  bool is_last = definitions_.size() == 1 && definitions_[0] + 1 == graph_.nodes.size();
  return is_last && graph_.nodes.back().operands.a == reg ? &graph_.nodes.back() : nullptr;
}

void Emitter::RemoveLast() {
  graph_.nodes.pop_back();
  definitions_.clear();
}

}  // namespace gangway::interp
