// The part of Emitter that makes frames, orders the blocks, and moves values.

#include "jit/x64/emitter.h"

#include "jit/build/source.h"

namespace gangway::jit {
namespace {

constexpr Location kScratch = LocationOf(Xbyak::Operand::RAX);

int ArgumentSlotsOf(const Node& call) {
  int slots = 0;
  for (const Node* input : call.inputs) slots += SlotsOf(input->type);
  return slots;
}

}  // namespace

Emitter::Emitter(const Graph& graph, const Job& job, const Allocation& allocation,
                 const Transitions& transitions, const int32_t& stress_countdown)
    : Assembler(graph.zone(), job.thread),
      graph_(graph),
      job_(job),
      allocation_(allocation),
      transitions_(transitions),
      stress_countdown_(stress_countdown),
      header_(HeaderFor(graph, job, allocation)),
      room_(RoomFor(graph, header_)),
      sites_(zone_, job, allocation, header_),
      labels_(zone_.NewArray<Label>(graph.block_count())) {}

CodeHeader Emitter::HeaderFor(const Graph& graph, const Job& job, const Allocation& allocation) {
  int outgoing = 0;
  int above_bridge = 0;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->nodes) {
      if (node->kind == Kind::kCall)
        outgoing = std::max(outgoing, ArgumentSlotsOf(*node) - kArgumentRegisters);
      if (node->kind == Kind::kCallLeaf || node->kind == Kind::kNewMultiArray)
        above_bridge = std::max(above_bridge, ArgumentSlotsOf(*node));
    }
  }
  const int frame = allocation.slot_end + outgoing;
  const int needed =
      std::max(frame + kBridgeSlots + above_bridge,
               kShortBridgeSlots + graph.method->argument_slots + graph.interpreter_slots);
  return {0, job.thread.OffsetOf(graph.method), static_cast<uint16_t>(frame),
          static_cast<uint16_t>(needed)};
}

// How far the limit must lie above the frame's base. The slack beyond the limit covers a small
// frame. But a handler runs in the interpreter, whose frames are larger, and must have room for
// the calls by which it undoes what its try block has done.
int32_t Emitter::RoomFor(const Graph& graph, const CodeHeader& header) {
  constexpr int kRoomOfHandler = 64;
  return 8 * (graph.has_handlers ? header.needed_slots + kRoomOfHandler
                                 : std::max(header.needed_slots - interp::kUncheckedFrameSlots, 0));
}

MachineCode Emitter::Run() {
  Label body;
  Bind(start_);
  EmitPrologue(body);
  const List<const Block*> order = OrderBlocks();
  for (size_t i = 0; i < order.size(); ++i) {
    next_block_ = i + 1 < order.size() ? order[i + 1] : nullptr;
    const Loop* loop = order[i]->loop;
    const bool starts_loop = loop != nullptr && !order[i]->is_cold && !loop->Contains(order[i - 1]);
    if (starts_loop && order[i]->frequency > 4) Align(16);
    EmitBlock(*order[i]);
  }
  for (size_t i = 0; i < deferred_.size(); ++i) {
    MakeRoom();
    node_ = deferred_[i]->node;
    Bind(deferred_[i]->label);
    deferred_[i]->emit(*deferred_[i]);
  }
  MachineCode code;
  code.handler_entry = position();
  if (graph_.entry != nullptr) EmitHandlerEntry(body);
  AppendTables(code);
  return code;
}

void Emitter::AppendTables(MachineCode& code) {
  code.instruction_bytes = position();
  MakeRoom(16 * (pool_.size() + 1) + sites_.bytes().size());
  Align(pool_.empty() ? 4 : 16);
  for (PoolEntry* entry : pool_) {
    Bind(entry->label);
    dq(entry->bits);
    dq(0);
  }
  code.records = position();
  for (const SiteUse& use : site_uses_)
    rewrite(use.return_address + kSiteDistanceOffset,
            code.records + use.record - use.return_address, 4);
  db(sites_.bytes().data(), sites_.bytes().size());
  const MachineCode whole = Finish();
  code.bytes = whole.bytes;
  code.stub_uses = whole.stub_uses;
}

Label& Emitter::Pooled(uint64_t bits) {
  zone_.Spend(pool_.size());
  for (PoolEntry* entry : pool_) {
    if (entry->bits == bits) return entry->label;
  }
  pool_.Add(zone_, zone_.New<PoolEntry>(bits));
  return pool_.back()->label;
}

// If the thread has a request or the stack is full, the interpreter takes the call and sees to it.
// Code that calls nothing needs no such check, since its loops poll.
void Emitter::EmitPrologue(Label& body) {
  const bool has_calls = std::ranges::any_of(graph_.blocks, [](const Block* block) {
    return std::ranges::any_of(block->nodes, [](const Node* node) {
      return node->kind == Kind::kCall ||
             (node->kind == Kind::kCallLeaf && node->callee != nullptr);
    });
  });
  if (graph_.loop_entry_slots == 0 && (has_calls || room_ != 0)) {
    if (room_ != 0) lea(rax, ptr[kFrameTop + room_]);
    cmp(room_ != 0 ? rax : kFrameTop, InThread(layout_.limit));
    JumpIf(Flags::kNotBelow, Defer([this] {
             mov(edx, header_.method);
             add(rdx, InThread(layout_.metaspace));
             JumpToStub(Stub::kCallInterpreted);
           }));
  }
  Bind(body);
  pop(qword[kFrameTop + 8 * kReturnSlot]);
  add(kFrameTop, 8 * header_.frame_slots);
}

void Emitter::EmitHandlerEntry(Label& body) {
  const Method& method = *graph_.method;
  MakeRoom(kLongestSequence + 40 * method.argument_slots);
  lea(rcx, ptr[rsi + room_]);
  cmp(rcx, ptr[rdx + layout_.limit]);
  const int32_t has_room = SkipIf(Flags::kBelow);
  mov(rax, std::bit_cast<uint64_t>(transitions_.refuse_entry));
  jmp(rax);
  EndSkip(has_room);
  EnterMachineCode();
  // Arguments that get no register are where compiled code expects them.
  auto pass = [&](int slot, Type type) {
    const Xbyak::Address home = ptr[kFrameTop + 8 * (slot - method.argument_slots)];
    const bool is_in_register = slot < kArgumentRegisters;
    if (!is_in_register && type != Type::kRef) return;
    const Xbyak::Reg64 reg = is_in_register ? General(kArgumentLocations[slot]) : rax;
    mov(type == Type::kRef ? Xbyak::Reg32e(reg) : Sized(reg, type), home);
    if (type == Type::kRef) Compact(reg);
    if (!is_in_register) mov(home, reg);
  };
  if (graph_.loop_entry_slots == 0) ForEachParameter(method, pass);
  db(0xe8);
  DistanceTo(body);
  site_uses_.Add(zone_, {position(), sites_.AddEntry()});
  MarkSite();
  JumpToStub(method.type == BasicType::kVoid        ? Stub::kReturnNothing
             : method.type == BasicType::kReference ? Stub::kReturnReference
                                                    : Stub::kReturnPrimitive);
}

// Where a jump to the block really leads, since a block that only jumps on needs no code.
const Block* Emitter::Destination(const Block* block) const {
  while (block->nodes.size() == 1 && block->last()->kind == Kind::kJump && block->phis.empty() &&
         block != graph_.blocks[0] && allocation_[block].moves_at_start.empty() &&
         allocation_[block].moves_at_end.empty() &&
         allocation_[block->last()].moves_before.empty()) {
    zone_.Spend(1);
    block = block->successors[0];
  }
  return block;
}

// A header that tests whether to go on is put after its latch. Each turn then takes one branch, and
// not a branch and a jump.
List<const Block*> Emitter::OrderBlocks() {
  List<const Block*> order;
  for (const Block* block : graph_.blocks) order.Add(zone_, block);
  for (const Loop* loop : graph_.loops) {
    const Block* header = loop->header;
    const Block* latch = loop->latch();
    if (header->last()->kind != Kind::kIf || latch->is_cold ||
        (loop->Contains(header->successors[0]) && loop->Contains(header->successors[1]))) {
      continue;
    }
    zone_.Spend(order.size());
    const auto first = std::ranges::find(order, header);
    std::rotate(first, first + 1, std::find(first, order.end(), latch) + 1);
  }
  order.RemoveIf([&](const Block* block) { return Destination(block) != block; });
  return order;
}

void Emitter::EmitBlock(const Block& block) {
  MakeRoom();
  Bind(labels_[block.id]);

  EmitMoves(allocation_[&block].moves_at_start);
  for (const Node* phi : block.phis) StoreIfSpilled(*phi, allocation_[&block].from);
  for (const Node* node : block.nodes) {
    zone_.Spend(32);
    node_ = node;
    const Allocation::OfNode& placed = allocation_[node];

    EmitMoves(placed.moves_before);
    EmitNode(*node);
    if (node->type != Type::kVoid) StoreIfSpilled(*node, placed.position + 3);
  }
}

void Emitter::StoreIfSpilled(const Node& value, int position) {
  const Lifetime& lifetime = allocation_[&value].lifetime;
  MakeRoom();
  if (lifetime.is_stored_at_once)
    EmitMove(lifetime.slot, allocation_.LocationAt(&value, position), &value);
}

void Emitter::EmitNode(const Node& node) {
  switch (node.kind) {
      // clang-format off
    case Kind::kMaterialize:    return LoadConstant(Where(&node), *node.input(0));
    case Kind::kArithmetic:     return EmitArithmetic(node);
    case Kind::kMachine:        return EmitMachineOp(node);
    case Kind::kSelect:         return EmitSelect(node);
    case Kind::kRoot:
    case Kind::kCurrentThread:
    case Kind::kMirrorOf:       return EmitRoot(node);
    case Kind::kLoad:           return EmitLoad(node);
    case Kind::kStore:          return EmitStore(node);
    case Kind::kCompareAndSwap:
    case Kind::kFetchAndAdd:    return EmitAtomic(node);
    case Kind::kNew:
    case Kind::kNewArray:       return EmitNew(node);
    case Kind::kMonitorEnter:
    case Kind::kMonitorExit:    return EmitMonitor(node);
    case Kind::kCall:           return EmitCall(node);
    case Kind::kCallLeaf:       return EmitCallLeaf(node);
    case Kind::kNewMultiArray:  return EmitNewMultiArray(node);
    case Kind::kGuard:          return EmitGuard(node);
    case Kind::kPoll:           return EmitPoll(node);
    case Kind::kIf:             return EmitIf(node);
    case Kind::kSwitch:         return EmitSwitch(node, node.cases);
    case Kind::kReturn:         return EmitReturn(node);
    case Kind::kExit:           return EmitExit(node, node.reason);
    // clang-format on
    case Kind::kThrow:
      mov(rax, Wide(node.input(0)));
      return CallSlowPath(node, SiteKind::kThrow);
    case Kind::kLength:
      return mov(Sized(&node), ptr[InObject(Wide(node.input(0)), gc::kArrayLengthOffset)]);
    case Kind::kFrameSlot: {
      const Xbyak::Address slot = InFrame(static_cast<int>(node.number));
      if (IsFloating(node.type)) return movsd(Floating(&node), slot);
      if (node.type != Type::kRef || graph_.loop_entry_slots == 0) return mov(Sized(&node), slot);
      mov(Wide(&node), slot);
      return Compact(Wide(&node));
    }
    case Kind::kFence:
      if (node.number == 0) return;
      lock();
      return add(dword[rsp - 64], 0);
    case Kind::kJump:
      EmitMoves(allocation_[node.block].moves_at_end);
      if (Destination(node.block->successors[0]) != next_block_)
        Jump(LabelOf(node.block->successors[0]));
      return;
    case Kind::kKeepAlive:
    case Kind::kConstant:
    case Kind::kParameter:
    case Kind::kPhi:
      return;
  }
}

// The moves happen as if at once. One is made when no other still reads its target, and a cycle is
// broken by way of rax.
void Emitter::EmitMoves(std::span<const Move> moves) {
  MakeRoom();
  if (moves.size() == 1) return EmitMove(moves[0].to, moves[0].from, moves[0].value);
  for (std::span<Move> left = zone_.Copy(moves); !left.empty();) {
    MakeRoom();
    const auto ready = std::ranges::find_if(left, [&](const Move& move) {
      zone_.Spend(left.size() / 4);
      return move.to == move.from || std::ranges::count(left, move.to, &Move::from) == 0;
    });
    if (ready != left.end()) {
      EmitMove(ready->to, ready->from, ready->value);
      *ready = left[0];
      left = left.subspan(1);
      continue;
    }
    const Location saved = left[0].from;
    EmitMove(kScratch, saved, left[0].value);
    for (Move& move : left) move.from = move.from == saved ? kScratch : move.from;
  }
}

// It may change rdx and the flags.
void Emitter::EmitMove(Location to, Location from, const Node* value) {
  if (to == from) return;
  if (from == Location::kNone) return LoadConstant(to, *value);
  if (!IsRegister(from)) {
    const Xbyak::Address slot = InFrame(SlotOf(from));
    if (IsRegister(to)) return IsGeneral(to) ? mov(General(to), slot) : movsd(Floating(to), slot);
    mov(rdx, slot);
    return mov(InFrame(SlotOf(to)), rdx);
  }
  if (!IsRegister(to)) {
    const Xbyak::Address slot = InFrame(SlotOf(to));
    return IsGeneral(from) ? mov(slot, General(from)) : movsd(slot, Floating(from));
  }
  if (IsGeneral(to))
    return IsGeneral(from) ? mov(General(to), General(from)) : movq(General(to), Floating(from));
  IsGeneral(from) ? movq(Floating(to), General(from)) : movaps(Floating(to), Floating(from));
}

void Emitter::LoadConstant(Location to, const Node& constant) {
  const uint64_t bits = constant.type == Type::kInt ? static_cast<uint32_t>(constant.number)
                                                    : static_cast<uint64_t>(constant.number);
  if (IsGeneral(to))
    return bits == 0 ? xor_(General(to).cvt32(), General(to).cvt32()) : mov(General(to), bits);
  if (IsRegister(to)) {
    if (bits == 0) return xorps(Floating(to), Floating(to));
    return WithPooled(bits, [&](const Xbyak::Address& entry) { movsd(Floating(to), entry); });
  }
  if (bits <= INT32_MAX) return mov(qword[InFrame(SlotOf(to)).getRegExp()], bits);
  mov(rdx, bits);
  mov(InFrame(SlotOf(to)), rdx);
}

}  // namespace gangway::jit
