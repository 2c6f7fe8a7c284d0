// The routines that all of a VM's machine code shares; see Stub.

#include "gc/select/access.h"
#include "jit/x64/assembler.h"
#include "jit/x64/target.h"
#include "runtime/object/frame_reference.h"

namespace gangway::jit {
namespace {

using Helper = uint64_t (*)(JavaThread& thread, uint64_t from_rax, uint64_t from_rdx);

template <typename P>
uint64_t LoadSlowly(JavaThread& thread, uint64_t field, uint64_t /*unused*/) {
  const NoSafepointScope no_safepoint(thread);
  return Compact(thread, P::Load(thread, std::bit_cast<typename P::Field*>(field)));
}

template <typename P>
uint64_t StoreSlowly(JavaThread& thread, uint64_t field, uint64_t value) {
  const NoSafepointScope no_safepoint(thread);
  P::Store(thread, nullptr, std::bit_cast<typename P::Field*>(field), Expand(thread, value));
  return 0;
}

template <typename P>
uint64_t FinishStore(JavaThread& thread, uint64_t field, uint64_t value) {
  if constexpr (P::kFastPaths.store == gc::FastPaths::Store::kByCard)
    P::AfterStore(thread, std::bit_cast<typename P::Field*>(field),
                  static_cast<typename P::Field>(value));
  return 0;
}

uint64_t IsNoSubtype(JavaThread& thread, uint64_t type, uint64_t other) {
  return thread.Metadata<Class>(static_cast<MetaOffset>(type))
                 .IsSubtypeOf(thread.Metadata<Class>(static_cast<MetaOffset>(other)))
             ? 0
             : 1;
}

class StubAssembler : public Assembler {
 public:
  StubAssembler(Zone& zone, const JavaThread& thread, const Transitions& transitions,
                StubOffsets& offsets)
      : Assembler(zone, thread),
        collector_(thread.collector),
        transitions_(transitions),
        offsets_(offsets) {}

  MachineCode Run() {
    EmitCall(Stub::kCallInterpreted, transitions_.call_interpreted);
    EmitCall(Stub::kCallSlowly, transitions_.call_slowly);
    EmitSlowPath();
    EmitResumptions();
    EmitReturns();
    EmitLoadBarrier();
    EmitStoreBarrier();
    EmitIsSubtype();
    EmitTryEnterMonitor();
    EmitTryExitMonitor();
    return Finish();
  }

 private:
  void Begin(Stub stub) {
    MakeRoom(4 * kLongestSequence);
    Align(16);
    offsets_[static_cast<size_t>(stub)] = position();
  }

  Xbyak::Address InBridge(size_t offset) { return qword[kFrameTop + offset]; }
  Xbyak::Address SavedRegister(size_t number) {
    return InBridge(offsetof(Bridge, registers) + number * sizeof(Slot));
  }

  // `place_of` gives the address for a register's number.
  template <typename PlaceOf>
  void Transfer(bool saves, uint64_t registers, PlaceOf place_of) {
    ForEachBit({&registers, 1}, [&](size_t number) {
      const auto location = static_cast<Location>(number);
      if (IsGeneral(location)) {
        saves ? mov(place_of(number), General(location)) : mov(General(location), place_of(number));
      } else {
        saves ? movsd(place_of(number), Floating(location))
              : movsd(Floating(location), place_of(number));
      }
    });
  }

  void LeaveFor(auto function) {
    LeaveMachineCode();
    mov(rax, std::bit_cast<uint64_t>(function));
    jmp(rax);
  }

  void EmitCall(Stub stub, Transitions::Call function) {
    Begin(stub);
    pop(InBridge(offsetof(Bridge, return_address)));
    for (size_t i = 0; i < kArgumentLocations.size(); ++i)
      mov(SavedRegister(i), General(kArgumentLocations[i]));
    mov(rdi, rdx);
    LeaveFor(function);
  }

  // What the slow path works on comes in rax, as does the result of a call before a lazy exit.
  void EmitSlowPath() {
    Begin(Stub::kSlowPath);
    pop(InBridge(offsetof(Bridge, return_address)));
    mov(InBridge(offsetof(Bridge, result)), rax);
    Transfer(true, kGeneralRegisters | kFloatingRegisters,
             [&](size_t i) { return SavedRegister(i); });
    LeaveFor(transitions_.slow_path);

    // It makes itself the return address once more, so that the frame still looks marked.
    Label again;
    Bind(again);
    CallStub(Stub::kSlowPath);
    offsets_[static_cast<size_t>(Stub::kLazyExit)] = position();
    MarkSite();
    Jump(again);
  }

  void EmitResumptions() {
    for (const Stub stub : {Stub::kResumeWith32Bits, Stub::kResumeWith64Bits,
                            Stub::kResumeWithReference, Stub::kResumeSlowPath}) {
      Begin(stub);
      EnterMachineCode();
      mov(rax, InBridge(offsetof(Bridge, result)));
      if (stub == Stub::kResumeWith32Bits) mov(eax, eax);
      if (stub == Stub::kResumeWithReference) Compact(rax);
      if (stub == Stub::kResumeSlowPath)
        Transfer(false, kGeneralRegisters | kFloatingRegisters,
                 [&](size_t i) { return SavedRegister(i); });
      push(InBridge(offsetof(Bridge, return_address)));
      ret();
    }
  }

  // These do what the interpreter's returns do.
  void EmitReturns() {
    for (const Stub stub : {Stub::kReturnNothing, Stub::kReturnPrimitive, Stub::kReturnReference}) {
      Begin(stub);
      if (stub == Stub::kReturnReference) Expand(rax);
      LeaveMachineCode();
      mov(rdi, ptr[rsi + interp::kCallerSlot * sizeof(Slot)]);
      movsx(rcx, word[rdi + offsetof(interp::Instruction, b)]);
      shl(rcx, 3);
      sub(rsi, rcx);
      if (stub != Stub::kReturnNothing) {
        movsx(rcx, word[rdi + offsetof(interp::Instruction, a)]);
        mov(ptr[rsi + rcx * sizeof(Slot)], rax);
      }
      add(rdi, interp::kCallSize);
      jmp(ptr[rdi + offsetof(interp::Instruction, handler)]);
    }
  }

  // Ends a stub by a call of C++ that changes only rax, rdx and the flags. The flags then say
  // whether its result is zero.
  void FinishIn(Helper helper) {
    constexpr uint32_t kLost = (kGeneralRegisters | kFloatingRegisters) & ~kKeptByC;
    constexpr int kBytes = kRegisters * sizeof(Slot) + 8;
    auto on_stack = [&](size_t i) { return qword[rsp + i * sizeof(Slot)]; };
    sub(rsp, kBytes);
    Transfer(true, kLost, on_stack);
    mov(rdi, kThread);
    mov(rsi, rax);
    mov(rax, std::bit_cast<uint64_t>(helper));
    call(rax);
    Transfer(false, kLost, on_stack);
    add(rsp, kBytes);
    test(rax, rax);
    ret();
  }

  // Replaces the bits of a field in edx by their region's state.
  void LoadRegionState() {
    push(rcx);
    movzx(ecx, byte[kThread + layout_.field_region_shift]);
    shr(edx, cl);
    pop(rcx);
    add(rdx, InThread(layout_.region_states));
    movzx(edx, byte[rdx]);
  }

  // It takes the field's address in rax, and gives the reference there.
  void EmitLoadBarrier() {
    Begin(Stub::kLoadBarrier);
    if (barriers_.load == gc::FastPaths::Load::kOutsideCollectionSet) {
      mov(edx, ptr[rax]);
      push(rdx);
      LoadRegionState();
      test(edx, edx);
      pop(rdx);
      const int32_t is_moving = SkipIf(Flags::kNotEqual);
      mov(eax, edx);
      ret();
      EndSkip(is_moving);
    }
    FinishIn(gc::WithPolicy(collector_, []<typename P>(P) -> Helper { return LoadSlowly<P>; }));
  }

  // It takes the field's address in rax and the reference in rdx, and makes the store.
  void EmitStoreBarrier() {
    Begin(Stub::kStoreBarrier);
    if (barriers_.store == gc::FastPaths::Store::kByCard) {
      Label is_marking;
      cmp(byte[kThread + layout_.marking], 0);
      JumpIf(Flags::kNotEqual, is_marking);
      mov(ptr[rax], edx);
      push(rdx);
      push(rax);
      LoadRegionState();
      shr(rax, barriers_.card_shift);
      add(rax, InThread(layout_.card_bias));
      movzx(eax, byte[rax]);
      not_(eax);
      and_(eax, edx);
      test(al, barriers_.remembered_bits);
      pop(rax);
      pop(rdx);
      const int32_t needs_bits = SkipIf(Flags::kNotEqual);
      ret();
      EndSkip(needs_bits);
      FinishIn(gc::WithPolicy(collector_, []<typename P>(P) -> Helper { return FinishStore<P>; }));
      Bind(is_marking);
    }
    FinishIn(gc::WithPolicy(collector_, []<typename P>(P) -> Helper { return StoreSlowly<P>; }));
  }

  // It takes the ids of two classes in eax and edx, and sets the zero flag if the first is a
  // subtype. It answers for shallow classes, and for interfaces that are found.
  void EmitIsSubtype() {
    Begin(Stub::kIsSubtype);
    Label done;
    Label unknown;
    Label next_entry;
    push(rcx);
    push(rsi);
    mov(rsi, InThread(layout_.metaspace));
    mov(ecx, ptr[rsi + rdx + kDepthInClass]);
    add(rsi, rax);
    cmp(ecx, Class::kDisplaySize);
    const int32_t is_deep = SkipIf(Flags::kNotBelow);
    cmp(edx, ptr[rsi + rcx * sizeof(gc::ShapeId) + kDisplayInClass]);
    Bind(done);
    pop(rsi);
    pop(rcx);
    ret();

    EndSkip(is_deep);
    cmp(eax, edx);
    JumpIf(Flags::kEqual, done);
    movsxd(rcx, dword[rsi + kItableInClass]);
    lea(rcx, ptr[rsi + rcx + kItableInClass]);
    mov(esi, ptr[rsi + kItableInClass + kSizeInRelSpan]);
    Bind(next_entry);
    sub(esi, 1);
    JumpIf(Flags::kBelow, unknown);
    cmp(edx, ptr[rcx + rsi * sizeof(ItableEntry) + offsetof(ItableEntry, interface_id)]);
    JumpIf(Flags::kNotEqual, next_entry);
    Jump(done);

    Bind(unknown);
    // The itable lists every interface of a class.
    mov(rsi, InThread(layout_.metaspace));
    test(word[rsi + rdx + kAccessInClass], classfile::kAccInterface);
    JumpIf(Flags::kNotEqual, done);
    pop(rsi);
    pop(rcx);
    FinishIn(IsNoSubtype);
  }

  // Changes the tag of the object at rsi, and sets the zero flag if it could.
  void SwapLockTag(uint64_t from, uint64_t to) {
    mov(rdx, ptr[rsi]);
    and_(rdx, static_cast<uint32_t>(~gc::header::kTagMask));
    lea(rax, ptr[rdx + from]);
    or_(rdx, static_cast<uint32_t>(to));
    lock();
    cmpxchg(ptr[rsi], rdx);
  }

  // These two follow TryEnterMonitor and TryExitMonitor. They take the object's address in rax, and
  // set the zero flag if they succeed.
  template <typename Body>
  void EmitMonitorStub(Stub stub, Body body) {
    Begin(stub);
    Label failed;
    push(rcx);
    push(rsi);
    mov(rsi, rax);
    mov(rcx, InThread(layout_.locks_end));
    body(failed);
    mov(InThread(layout_.locks_end), rcx);
    xor_(esi, esi);
    Bind(failed);
    test(rsi, rsi);
    pop(rsi);
    pop(rcx);
    ret();
  }

  void EmitTryEnterMonitor() {
    EmitMonitorStub(Stub::kTryEnterMonitor, [&](Label& failed) {
      cmp(rcx, InThread(layout_.locks_capacity_end));
      JumpIf(Flags::kEqual, failed);
      mov(ptr[rcx + offsetof(HeldLock, object)], rsi);
      mov(byte[rcx + offsetof(HeldLock, outermost)], 0);
      cmp(rcx, InThread(layout_.locks_begin));
      const int32_t is_first = SkipIf(Flags::kEqual);
      cmp(rsi, ptr[rcx - sizeof(HeldLock) + offsetof(HeldLock, object)]);
      const int32_t is_held = SkipIf(Flags::kEqual);
      EndSkip(is_first);
      SwapLockTag(gc::header::kUnlocked, gc::header::kThinLocked);
      JumpIf(Flags::kNotEqual, failed);
      mov(byte[rcx + offsetof(HeldLock, outermost)], 1);
      EndSkip(is_held);
      add(rcx, sizeof(HeldLock));
    });
  }

  void EmitTryExitMonitor() {
    EmitMonitorStub(Stub::kTryExitMonitor, [&](Label& failed) {
      cmp(rcx, InThread(layout_.locks_begin));
      JumpIf(Flags::kEqual, failed);
      sub(rcx, sizeof(HeldLock));
      cmp(rsi, ptr[rcx + offsetof(HeldLock, object)]);
      JumpIf(Flags::kNotEqual, failed);
      cmp(byte[rcx + offsetof(HeldLock, outermost)], 0);
      const int32_t stays_held = SkipIf(Flags::kEqual);
      SwapLockTag(gc::header::kThinLocked, gc::header::kUnlocked);
      JumpIf(Flags::kNotEqual, failed);
      EndSkip(stays_held);
    });
  }

  const gc::Collector collector_;
  const Transitions& transitions_;
  StubOffsets& offsets_;
};

}  // namespace

MachineCode EmitStubs(Zone& zone, const JavaThread& thread, const Transitions& transitions,
                      StubOffsets& offsets) {
  return StubAssembler(zone, thread, transitions, offsets).Run();
}

}  // namespace gangway::jit
