// The part of Emitter for calls and returns. A call goes through its method's entry cell, which
// leads to the interpreter until the method has machine code. So no code is ever patched.

#include "jit/x64/emitter.h"

namespace gangway::jit {

void Emitter::AddSite(const Node& node, SiteKind kind, uint8_t detail, MetaOffset subject) {
  site_uses_.Add(zone_, {position(), sites_.Add(node, kind, detail, subject)});
  MarkSite();
}

void Emitter::CallSlowPath(const Node& node, SiteKind kind, uint8_t detail, MetaOffset subject) {
  CallStub(Stub::kSlowPath);
  AddSite(node, kind, detail, subject);
}

void Emitter::EmitCall(const Node& node) {
  // No argument travels in rbp or r12, so they serve to find the target.
  const bool is_computed = node.callee == nullptr;
  const std::span<Node*> arguments = node.inputs.first(node.inputs.size() - (is_computed ? 1 : 0));
  int slots = 0;
  for (const Node* argument : arguments) slots += SlotsOf(argument->type);
  List<Move> moves;
  int slot = 0;
  for (const Node* argument : arguments) {
    const Location to = slot < kArgumentRegisters
                            ? kArgumentLocations[slot]
                            : SlotLocation(header_.frame_slots - slots + slot);
    moves.Add(zone_, {to, Where(argument), argument});
    slot += SlotsOf(argument->type);
  }
  if (is_computed)
    moves.Add(zone_,
              {LocationOf(Xbyak::Operand::RBP), Where(node.inputs.back()), node.inputs.back()});
  EmitMoves(moves);

  const bool is_own = node.callee == graph_.method && graph_.loop_entry_slots == 0;
  if (node.dispatch == Dispatch::kDirect && is_own) {
    db(0xe8);
    DistanceTo(start_);
  } else {
    FindTarget(node);
    call(rax);
  }
  const bool selects = node.dispatch != Dispatch::kDirect && node.dispatch != Dispatch::kComputed;
  AddSite(node, selects ? SiteKind::kVirtualCall : SiteKind::kCall, static_cast<uint8_t>(node.type),
          selects && !is_computed ? job_.thread.OffsetOf(node.callee) : 0);
  TakeResult(node);
}

// Leaves the Method in rdx, and the address to call in rax. It keeps the metaspace in r12.
void Emitter::FindTarget(const Node& node) {
  const Xbyak::Reg64 receiver = General(kArgumentLocations[0]);
  mov(r12, InThread(layout_.metaspace));
  switch (node.dispatch) {
    case Dispatch::kDirect:
      lea(rdx, ptr[r12 + job_.thread.OffsetOf(node.callee)]);
      // A method keeps the cell that it has once got, so the call need not read the Method.
      if (const uint32_t cell = node.callee->entry_cell.load(std::memory_order_acquire); cell != 0)
        return mov(rax, ptr[r12 + cell + kEntryOfInterpreted]);
      return LoadEntryOfMethod();
    case Dispatch::kVirtual:
      mov(eax, ptr[InObject(receiver, kShapeInObject)]);
      lea(rdx, ptr[r12 + rax + sizeof(Class) + node.callee->dispatch_index * sizeof(Rel<Method>)]);
      movsxd(rax, dword[rdx]);
      add(rdx, rax);
      return LoadEntryOfMethod();
    case Dispatch::kInterface:
      mov(eax, ptr[InObject(receiver, kShapeInObject)]);
      return FindInItable(*node.callee);
    case Dispatch::kComputed:
    case Dispatch::kComputedVirtual:
      lea(rdx, ptr[r12 + rbp]);
      if (node.dispatch == Dispatch::kComputedVirtual)
        return LoadAddressOfStub(rax, Stub::kCallSlowly);
      LoadEntryOfMethod();
      if (node.tests_non_null) return;
      LoadAddressOfStub(rbp, Stub::kCallSlowly);
      test(receiver, receiver);
      return cmovz(rax, rbp);
  }
}

// It takes the receiver's class in eax. What the itable does not have yet is left to C++.
void Emitter::FindInItable(const Method& resolved) {
  Label& done = NewLabel();
  Label& missing = Defer(done, [this, &resolved] {
    lea(rdx, ptr[r12 + job_.thread.OffsetOf(&resolved)]);
    LoadAddressOfStub(rax, Stub::kCallSlowly);
  });
  Label next_entry;
  lea(rdx, ptr[r12 + rax + kItableInClass]);
  mov(ebp, ptr[rdx + kSizeInRelSpan]);
  movsxd(rax, dword[rdx]);
  lea(rdx, ptr[rdx + rax - sizeof(ItableEntry) + offsetof(ItableEntry, methods)]);
  Bind(next_entry);
  sub(ebp, 1);
  JumpIf(Flags::kBelow, missing);
  add(rdx, sizeof(ItableEntry));
  cmp(dword[rdx - offsetof(ItableEntry, methods) + offsetof(ItableEntry, interface_id)],
      resolved.holder->id);
  JumpIf(Flags::kNotEqual, next_entry);
  movsxd(rax, dword[rdx]);
  lea(rdx, ptr[rdx + rax + resolved.dispatch_index * sizeof(Rel<Method>)]);
  movsxd(rax, dword[rdx]);
  test(eax, eax);
  JumpIf(Flags::kEqual, missing);
  add(rdx, rax);
  LoadEntryOfMethod();
  Bind(done);
}

void Emitter::LoadEntryOfMethod() {
  mov(eax, ptr[rdx + kEntryCellInMethod]);
  mov(rax, ptr[r12 + rax + kEntryOfInterpreted]);
}

// Writes the inputs as the interpreter would have them, above the room for a bridge. They are then
// in place for a call of the interpreter too.
void Emitter::PassInSlots(const Node& node) {
  int slot = header_.frame_slots + kBridgeSlots;
  for (const Node* argument : node.inputs) {
    MakeRoom();
    Location from = Where(argument);
    if (argument->type == Type::kRef && !argument->is_constant()) {
      const Location scratch = LocationOf(Xbyak::Operand::RAX);
      if (argument->facts.is_non_null && IsRegister(from)) {
        lea(rax, ptr[InObject(General(from))]);
      } else {
        EmitMove(scratch, from, argument);
        Expand(rax);
      }
      from = scratch;
    }
    EmitMove(SlotLocation(slot), from, argument);
    slot += SlotsOf(argument->type);
  }
}

void Emitter::EmitCallLeaf(const Node& node) {
  Label& done = NewLabel();
  PassInSlots(node);
  mov(rdi, kThread);
  lea(rsi, ptr[kFrameTop + sizeof(Bridge)]);
  mov(rax, node.number);
  call(rax);
  test(dl, dl);
  JumpIf(Flags::kEqual, Defer(done, [this, &node] {
           if (node.callee == nullptr) return EmitExit(node, Reason::kLeafDeclined);
           CallSlowPath(node, SiteKind::kDeclinedLeaf, static_cast<uint8_t>(node.type),
                        job_.thread.OffsetOf(node.callee));
         }));
  Bind(done);
  if (node.type == Type::kRef) Compact(rax);
  if (node.type == Type::kInt) mov(eax, eax);
  TakeResult(node);
}

void Emitter::EmitNewMultiArray(const Node& node) {
  PassInSlots(node);
  mov(eax, node.inputs.size());
  CallSlowPath(node, SiteKind::kNewMultiArray, 0, node.subject->id);
  CompactNonNull(rax);
  TakeResult(node);
}

void Emitter::TakeResult(const Node& node) {
  if (node.type != Type::kVoid) EmitMove(Where(&node), LocationOf(Xbyak::Operand::RAX), &node);
}

void Emitter::EmitReturn(const Node& node) {
  for (const Node* value : node.inputs)
    EmitMove(LocationOf(Xbyak::Operand::RAX), Where(value), value);
  sub(kFrameTop, 8 * header_.frame_slots);
  push(qword[kFrameTop + 8 * kReturnSlot]);
  ret();
}

}  // namespace gangway::jit
