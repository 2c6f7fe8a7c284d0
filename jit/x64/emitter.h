// Turns a graph whose values have their registers into machine code. It needs only SSE2, and uses a
// few later instructions where the processor has them.
//
// What seldom runs, such as an exit or the slow path of an allocation, is put off until after the
// last block.

#ifndef GANGWAY_JIT_X64_EMITTER_H_
#define GANGWAY_JIT_X64_EMITTER_H_

#include "jit/emit/site_writer.h"
#include "jit/x64/assembler.h"
#include "jit/x64/target.h"

namespace gangway::jit {

class Emitter : public Assembler {
 public:
  Emitter(const Graph& graph, const Job& job, const Allocation& allocation,
          const Transitions& transitions, const int32_t& stress_countdown);

  MachineCode Run();

 private:
  struct Deferred {
    Label label;
    const Node* node = nullptr;
    void (*emit)(Deferred& self) = nullptr;
  };
  struct SiteUse {
    int32_t return_address;
    uint32_t record;
  };
  struct PoolEntry {
    uint64_t bits;
    Label label;
  };

  // Frames, blocks and moves; see emitter.cc.
  static CodeHeader HeaderFor(const Graph& graph, const Job& job, const Allocation& allocation);
  static int32_t RoomFor(const Graph& graph, const CodeHeader& header);
  void EmitHandlerEntry(Label& body);
  void EmitPrologue(Label& body);
  List<const Block*> OrderBlocks();
  const Block* Destination(const Block* block) const;
  Label& LabelOf(const Block* block) { return labels_[Destination(block)->id]; }
  void EmitBlock(const Block& block);
  void EmitNode(const Node& node);
  void StoreIfSpilled(const Node& value, int position);
  void EmitMoves(std::span<const Move> moves);
  void EmitMove(Location to, Location from, const Node* value);
  void LoadConstant(Location to, const Node& constant);
  void AppendTables(MachineCode& code);

  // Conditions and branches; see branches.cc.
  Flags Compare(const Node& node);
  Flags CompareIntegers(const Node& node);
  Flags CompareFloats(const Node& node);
  Flags TestType(const Node& node);
  Flags TestStore(const Node& node);
  bool ExitsAlike(const Node& first, const Node& second) const;
  void EmitGuard(const Node& node);
  void EmitIf(const Node& node);
  void EmitSelect(const Node& node);
  void EmitSwitch(const Node& node, std::span<const SwitchCase> cases);
  void EmitExit(const Node& node, Reason reason);
  void EmitPoll(const Node& node);
  void EmitStressExit(const Node& node);

  // See arithmetic.cc.
  void EmitArithmetic(const Node& node);
  void EmitIntegerOp(const Node& node);
  void EmitShift(const Node& node);
  void EmitDivision(const Node& node, bool wants_remainder);
  void DivideByConstant(const Xbyak::Reg32e& dividend, int64_t divisor);
  void EmitFloatOp(const Node& node);
  void EmitThreeWayComparison(const Node& node);
  void EmitToInteger(const Node& node);
  void EmitMachineOp(const Node& node);

  // The heap; see memory.cc.
  Xbyak::RegExp AddressOf(const Node& access);
  template <typename MakeAddress>
  void LoadReference(const Xbyak::Reg64& to, MakeAddress address);
  void EmitLoad(const Node& node);
  void EmitRoot(const Node& node);
  void EmitStore(const Node& node);
  void StoreReference(const Node& node);
  void StoreColoured(const Xbyak::Address& place, const Node* value);
  void EmitAtomic(const Node& node);
  void EmitNew(const Node& node);
  void EmitMonitor(const Node& node);

  // See calls.cc.
  void EmitCall(const Node& node);
  void FindTarget(const Node& node);
  void FindInItable(const Method& resolved);
  void LoadEntryOfMethod();
  void EmitCallLeaf(const Node& node);
  void EmitNewMultiArray(const Node& node);
  void PassInSlots(const Node& node);
  void TakeResult(const Node& node);
  void EmitReturn(const Node& node);
  void AddSite(const Node& node, SiteKind kind, uint8_t detail = 0, MetaOffset subject = 0);
  void CallSlowPath(const Node& node, SiteKind kind, uint8_t detail = 0, MetaOffset subject = 0);

  // Where the current node finds a value, or puts its own.
  Location Where(const Node* value) const {
    return allocation_.LocationAt(value, allocation_[node_].position + (value == node_ ? 3 : 1));
  }
  Xbyak::Reg64 Wide(const Node* value) const { return General(Where(value)); }
  // The register, with the width of the value's type.
  Xbyak::Reg32e Sized(const Node* value) const { return Sized(Wide(value), value->type); }
  Xbyak::Reg32e Sized(const Xbyak::Reg64& reg, Type type) const {
    const bool is_wide = type == Type::kRef ? has_wide_references() : SlotsOf(type) == 2;
    return Xbyak::Reg32e(reg.getIdx(), is_wide ? 64 : 32);
  }
  Xbyak::Xmm Floating(const Node* value) const { return Assembler::Floating(Where(value)); }
  using Assembler::Floating;
  Xbyak::Address InFrame(int slot) { return ptr[kFrameTop + (slot - header_.frame_slots) * 8]; }
  // The entry of the pool of constants with these bits. It must be an instruction's last operand.
  template <typename Emit>
  void WithPooled(uint64_t bits, Emit emit) {
    emit(ptr[rip]);
    size_ -= 4;
    DistanceTo(Pooled(bits));
  }
  Label& Pooled(uint64_t bits);

  // Gives the label of code that `emit` makes later, for the same node. It captures by value.
  template <typename Emit>
  Label& Defer(Emit emit) {
    struct WithEmit : Deferred {
      Emit body;
    };
    auto* deferred = zone_.New<WithEmit>(
        Deferred{{}, node_, [](Deferred& self) { static_cast<WithEmit&>(self).body(); }}, emit);
    deferred_.Add(zone_, deferred);
    return deferred->label;
  }
  // The same for code that comes back to where `back` is bound.
  template <typename Emit>
  Label& Defer(Label& back, Emit emit) {
    return Defer([this, &back, emit] {
      emit();
      Jump(back);
    });
  }
  Label& NewLabel() { return *zone_.New<Label>(); }

  const Graph& graph_;
  const Job& job_;
  const Allocation& allocation_;
  const Transitions& transitions_;
  const int32_t& stress_countdown_;
  const CodeHeader header_;
  const int32_t room_;
  SiteWriter sites_;
  const std::span<Label> labels_;  // By block.
  Label start_;
  const Node* node_ = nullptr;
  const Block* next_block_ = nullptr;
  List<Deferred*> deferred_;
  List<SiteUse> site_uses_;
  List<PoolEntry*> pool_;
  // The last guard, whose exit the next may share.
  const Node* last_guard_ = nullptr;
  Label* last_exit_ = nullptr;
};

inline bool FitsImmediate(const Node* value) {
  return value->is_constant() && value->number == static_cast<int32_t>(value->number);
}

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_X64_EMITTER_H_
