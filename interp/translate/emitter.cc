#include "interp/translate/emitter.h"

namespace gangway::interp {

Node& Emitter::Emit(Op op, Origin origin, int a, int b, int c) {
  definitions_.clear();
  if (InfoOf(op).writes()) definitions_.push_back(static_cast<uint32_t>(graph_.nodes.size()));
  Node& node = graph_.nodes.emplace_back(Node{.op = op, .is_cold = cold_, .origin = origin});
  node.operands.a = static_cast<Reg>(a);
  node.operands.b = static_cast<Reg>(b);
  node.operands.c = static_cast<Reg>(c);
  return node;
}

void Emitter::Place(Label label) {
  if (!graph_.nodes.empty()) {
    const Node& last = graph_.nodes.back();
    if (last.op == Op::kJump && last.label == label && last.is_cold == cold_) RemoveLast();
  }
  Emit(Op::kLabel, {}).label = label;
}

Operand Emitter::Copy(int to, Operand value) {
  if (value.kind == Operand::kUpperHalf || value.IsIn(to)) return value;
  if (value.kind == Operand::kRegister) {
    Emit(Op::kMove, {}, to, value.reg);
  } else if (value.bits <= UINT32_MAX) {
    Emit(Op::kConst, {}, to).operands.k = static_cast<int32_t>(value.bits);
  } else {
    Emit(Op::kConstWide, {}, to).operands.wide = value.bits;
  }
  value.kind = Operand::kRegister;
  value.reg = static_cast<Reg>(to);
  return value;
}

bool Emitter::Redirect(int from, int to) {
  if (definitions_.empty() || graph_.nodes[definitions_[0]].operands.a != from) return false;
  for (uint32_t index : definitions_) graph_.nodes[index].operands.a = static_cast<Reg>(to);
  return true;
}

const Node* Emitter::LastWriterOf(int reg) const {
  bool is_last = definitions_.size() == 1 && definitions_[0] + 1 == graph_.nodes.size();
  return is_last && graph_.nodes.back().operands.a == reg ? &graph_.nodes.back() : nullptr;
}

void Emitter::RemoveLast() {
  graph_.nodes.pop_back();
  definitions_.clear();
}

}  // namespace gangway::interp
