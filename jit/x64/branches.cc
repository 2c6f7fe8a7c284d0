// The part of Emitter for conditions, and for the nodes that branch or exit.

#include "jit/x64/emitter.h"

namespace gangway::jit {

// Tests the node's condition, and gives the flags for which it holds.
Flags Emitter::Compare(const Node& node) {
  const Flags holds = node.test == Test::kFitsArray     ? TestStore(node)
                      : node.test >= Test::kInstanceOf  ? TestType(node)
                      : IsFloating(node.input(0)->type) ? CompareFloats(node)
                                                        : CompareIntegers(node);
  return node.is_negated ? !holds : holds;
}

Flags Emitter::CompareIntegers(const Node& node) {
  const Xbyak::Reg32e left = Sized(node.input(0));
  const Node* right = node.input(1);
  const auto immediate = static_cast<int32_t>(right->number);
  if (node.test >= Test::kOverflowsAdding) {
    const Xbyak::Reg32e result = Sized(rax, right->type);
    right->is_constant() ? mov(Sized(rdx, right->type), right->number) : mov(rdx, Wide(right));
    const Xbyak::Reg32e other = Sized(rdx, right->type);
    mov(result, left);
    node.test == Test::kOverflowsAdding        ? add(result, other)
    : node.test == Test::kOverflowsSubtracting ? sub(result, other)
                                               : imul(result, other);
    return Flags::kOverflow;
  }
  if (!right->is_constant()) {
    cmp(left, Sized(right));
  } else {
    immediate == 0 ? test(left, left) : cmp(left, immediate);
  }
  return node.test == Test::kEqual  ? Flags::kEqual
         : node.test == Test::kLess ? Flags::kLess
                                    : Flags::kBelow;
}

// NaN sets the carry flag, so with the operands exchanged it fails both orders.
Flags Emitter::CompareFloats(const Node& node) {
  const Xbyak::Xmm left = Floating(node.input(0));
  const Xbyak::Xmm right = Floating(node.input(1));
  node.input(0)->type == Type::kFloat ? ucomiss(right, left) : ucomisd(right, left);
  if (node.test != Test::kEqual) return node.test == Test::kLess ? Flags::kAbove : Flags::kNotBelow;
  sete(al);
  setnp(dl);
  test(al, dl);
  return Flags::kNotEqual;
}

Flags Emitter::TestType(const Node& node) {
  const Xbyak::Reg64 object = Wide(node.input(0));
  const Class& type = *node.subject;
  const Xbyak::Address shape = dword[InObject(object, kShapeInObject)];
  int32_t is_null = 0;
  if (!node.tests_non_null && node.test != Test::kClassIs) {
    // For null this leaves the zero flag as the answer.
    node.test == Test::kCastsTo ? test(object, object) : cmp(object, 1);
    is_null = SkipIf(node.test == Test::kCastsTo ? Flags::kEqual : Flags::kBelow);
  }
  if (node.test == Test::kClassIs || Facts::InstanceOf(*node.subject).is_exact) {
    cmp(shape, type.id);
  } else if (type.depth < Class::kDisplaySize) {
    mov(eax, shape);
    add(rax, InThread(layout_.metaspace));
    cmp(dword[rax + kDisplayInClass + type.depth * sizeof(gc::ShapeId)], type.id);
  } else {
    mov(eax, shape);
    mov(edx, type.id);
    CallStub(Stub::kIsSubtype);
  }
  if (is_null != 0) EndSkip(is_null);
  return Flags::kEqual;
}

// Most arrays hold any object, or are given one of exactly their component type.
Flags Emitter::TestStore(const Node& node) {
  const Xbyak::Reg64 value = Wide(node.input(0));
  mov(edx, ptr[InObject(Wide(node.input(1)), kShapeInObject)]);
  cmp(edx, job_.thread.universe().ArrayOfType(BasicType::kReference).id);
  const int32_t holds_any = SkipIf(Flags::kEqual);
  test(value, value);
  const int32_t is_null = SkipIf(Flags::kEqual);
  mov(rax, InThread(layout_.metaspace));
  add(edx, ptr[rax + rdx + kComponentInClass]);
  add(edx, kComponentInClass);
  mov(eax, ptr[InObject(value, kShapeInObject)]);
  cmp(eax, edx);
  const int32_t is_exact = SkipIf(Flags::kEqual);
  CallStub(Stub::kIsSubtype);
  for (const int32_t skip : {holds_any, is_null, is_exact}) EndSkip(skip);
  return Flags::kEqual;
}

bool Emitter::ExitsAlike(const Node& first, const Node& second) const {
  if (first.state != second.state || first.reason != second.reason) return false;
  bool are_in_place = true;
  ForEachStateValue(first, [&](const Node* value) {
    are_in_place &= allocation_.LocationAt(value, allocation_[&first].position + 3) ==
                    allocation_.LocationAt(value, allocation_[&second].position + 3);
  });
  return are_in_place;
}

void Emitter::EmitGuard(const Node& node) {
  EmitStressExit(node);
  if (last_guard_ == nullptr || !ExitsAlike(*last_guard_, node))
    last_exit_ = &Defer([this, &node] { EmitExit(node, node.reason); });
  last_guard_ = &node;
  JumpIf(!Compare(node), *last_exit_);
}

void Emitter::EmitStressExit(const Node& node) {
  if (job_.options.exit_interval == 0) return;
  const MetaOffset countdown = job_.thread.OffsetOf(&stress_countdown_);
  mov(rax, InThread(layout_.metaspace));
  sub(dword[rax + countdown], 1);
  JumpIf(Flags::kNotGreater, Defer([this, &node, countdown] {
           mov(dword[rax + countdown], job_.options.exit_interval);
           EmitExit(node, Reason::kStress);
         }));
}

void Emitter::EmitExit(const Node& node, Reason reason) {
  CallSlowPath(node, SiteKind::kExit, static_cast<uint8_t>(reason));
}

// The frame was within the stack's limit as it was entered, unless it calls nothing and so was not
// checked. Then its first poll makes the stack grow.
void Emitter::EmitPoll(const Node& node) {
  EmitStressExit(node);
  Label& back = NewLabel();
  cmp(kFrameTop, InThread(layout_.limit));
  JumpIf(Flags::kNotBelow, Defer(back, [this, &node] { CallSlowPath(node, SiteKind::kPoll); }));
  Bind(back);
}

void Emitter::EmitIf(const Node& node) {
  Flags holds = Compare(node);
  const Block* if_true = node.block->successors[0];
  const Block* if_false = node.block->successors[1];
  const bool falls_to_false = Destination(if_false) == next_block_;
  if (Destination(if_true) == next_block_ ||
      (!falls_to_false && if_true->frequency < if_false->frequency)) {
    std::swap(if_true, if_false);
    holds = !holds;
  }
  JumpIf(holds, LabelOf(if_true));
  if (Destination(if_false) != next_block_) Jump(LabelOf(if_false));
}

void Emitter::EmitSelect(const Node& node) {
  GW_ASSERT(!IsFloating(node.type));
  const Flags holds = Compare(node);
  const Xbyak::Reg64 result = Wide(&node);
  if (result == Wide(node.input(2))) return MoveIf(!holds, result, Wide(node.input(3)));
  if (result != Wide(node.input(3))) mov(result, Wide(node.input(3)));
  MoveIf(holds, result, Wide(node.input(2)));
}

// Cases that lie close together get a table, and the rest are searched by halves.
void Emitter::EmitSwitch(const Node& node, std::span<const SwitchCase> cases) {
  constexpr size_t kFewCases = 3;
  constexpr int64_t kMostKeysPerCase = 4;
  MakeRoom();
  const Xbyak::Reg32 key = Wide(node.input(0)).cvt32();
  auto label_of = [&](uint32_t successor) -> Label& {
    return LabelOf(node.block->successors[successor]);
  };
  if (cases.size() <= kFewCases) {
    for (const SwitchCase& each : cases) {
      cmp(key, each.key);
      JumpIf(Flags::kEqual, label_of(each.successor));
    }
    return Jump(label_of(0));
  }
  const int64_t keys = int64_t{cases.back().key} - cases[0].key + 1;
  if (keys > kMostKeysPerCase * std::ssize(cases)) {
    Label upper_half;
    cmp(key, cases[cases.size() / 2].key);
    JumpIf(Flags::kNotLess, upper_half);
    EmitSwitch(node, cases.first(cases.size() / 2));
    Bind(upper_half);
    return EmitSwitch(node, cases.subspan(cases.size() / 2));
  }

  // Each entry is the distance from its own end.
  mov(eax, key);
  if (cases[0].key != 0) sub(eax, cases[0].key);
  cmp(eax, static_cast<uint32_t>(keys));
  JumpIf(Flags::kNotBelow, label_of(0));
  lea(rdx, ptr[rip]);
  size_ -= 4;
  DistanceTo(Defer([this, &node, cases, keys] {
    MakeRoom(4 * keys);
    const SwitchCase* next = cases.data();
    for (int64_t each = cases[0].key; each <= cases.back().key; ++each)
      DistanceTo(LabelOf(node.block->successors[next->key == each ? next++->successor : 0]));
  }));
  lea(rdx, ptr[rdx + rax * 4 + 4]);
  movsxd(rax, dword[rdx - 4]);
  add(rax, rdx);
  jmp(rax);
}

}  // namespace gangway::jit
