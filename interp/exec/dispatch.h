// What all handlers share: the jump to the next instruction, and the access to operands.
//
// An op's semantics is a type with a function `static void Run(auto at)`, where `at` is a Cursor.
// The function reads its operands from the cursor, and ends by calling Next, Produce, JumpBy or
// SlowPath on it. The same semantics thus serves as a handler of its own and as a step of any
// superinstruction.
//
// The C stack stays flat only if the compiler turns every call in tail position into a jump. So a
// handler takes no local's address and has no destructor to run at its end. Whatever needs either
// is put in a helper function that is never inlined, and that returns before the handler goes on.
//
// A handler keeps the frame pointer and the instruction in machine registers, where a stack walk
// cannot find them. It must call SaveFrame before anything that may throw or reach a safepoint, and
// afterwards trust only the references that are in the frame.
#ifndef GANGWAY_INTERP_EXEC_DISPATCH_H_
#define GANGWAY_INTERP_EXEC_DISPATCH_H_

#include "interp/isa/code.h"
#include "interp/isa/superinstructions.h"
#include "runtime/thread/java_thread.h"

#define GW_HANDLER_PARAMETERS const Instruction *pc, Slot *fp, JavaThread &thread
#define GW_INLINE [[gnu::always_inline]] inline
#define GW_RUN GW_INLINE static void Run(auto at)

namespace gangway::interp {

GW_INLINE void Dispatch(GW_HANDLER_PARAMETERS) { return ReadShared(pc->handler)(pc, fp, thread); }

// What follows the last step of a handler.
struct DispatchNext {
  GW_INLINE static void Run(GW_HANDLER_PARAMETERS, uint64_t /*last*/) {
    return Dispatch(pc, fp, thread);
  }
};

// The part of an op's declaration that a Cursor needs. It is a type apart from the op, so that ops
// with the same semantics and the same layout share one handler.
template <size_t kBytes, uint32_t kImmediateSet, int kReadSet, bool kHasResult>
struct Layout {
  static constexpr size_t kSize = kBytes;
  static constexpr uint32_t kImmediates = kImmediateSet;
  static constexpr int kReads = kReadSet;
  static constexpr bool kWrites = kHasResult;
};

// In an instruction whose operands are all kNoReg, those that could be forwarded from kNoReg are
// all that it reads.
template <Op kOp>
using LayoutOf = Layout<InfoOf(kOp).size, InfoOf(kOp).immediates,
                        ForwardableOperands(kOp, Instruction{}, kNoReg), InfoOf(kOp).writes()>;

// An instruction as it runs. It gives only the operands that op_list.h declares for it. Within a
// superinstruction, `Rest` is the steps that follow, and the operands in `kForwarded` come from
// `last` instead of from the frame.
template <typename OpLayout, int kForwarded = 0, typename Rest = DispatchNext>
struct Cursor {
  // The same instruction outside any superinstruction, for a slow path.
  using Alone = Cursor<OpLayout>;

  GW_INLINE Slot a() const { return Read<kRegisterA>(pc->a); }
  GW_INLINE Slot b() const { return Read<kRegisterB>(pc->b); }
  GW_INLINE Slot c() const { return Read<kRegisterC>(pc->c); }
  template <typename Key>
  GW_INLINE const typename Key::Type& Get(Key key) const {
    static_assert((OpLayout::kImmediates & Key::kBit) != 0, "the op has no such immediate");
    return pc->Get(key);
  }

  GW_INLINE void Next() const { return Rest::Run(pc->After(OpLayout::kSize), fp, thread, last); }
  // Writes the result, and goes on to the next instruction.
  template <typename T>
  GW_INLINE void Produce(T result) const {
    static_assert(OpLayout::kWrites, "the op has no result");
    uint64_t bits = Slot::Of(result).bits;
    SlotAt(fp, pc->a).bits = bits;
    return Rest::Run(pc->After(OpLayout::kSize), fp, thread, bits);
  }
  GW_INLINE void JumpBy(Distance distance) const {
    return Dispatch(pc->Follow(distance), fp, thread);
  }
  // Has `slow` finish the instruction and dispatch the next.
  template <typename... Parameters, typename... Arguments>
  GW_INLINE void SlowPath(void (*slow)(GW_HANDLER_PARAMETERS, Parameters...),
                          Arguments&&... arguments) const {
    return slow(pc, fp, thread, arguments...);
  }

  template <RegisterBit kOperand>
  GW_INLINE Slot Read(const Reg& reg) const {
    static_assert((OpLayout::kReads & kOperand) != 0, "the op does not read this register");
    return {(kForwarded & kOperand) != 0 ? last : SlotAt(fp, reg).bits};
  }

  const Instruction* pc;
  Slot* fp;
  JavaThread& thread;
  uint64_t last = 0;  // The latest result within the superinstruction.
};

template <typename T>
GW_INLINE T As(Slot slot) {
  if constexpr (std::is_pointer_v<T>) {
    return std::bit_cast<T>(slot.bits);
  } else {
    return slot.As<T>();
  }
}

// Makes this the thread's newest frame, as stack walks see it. The instruction must have a Site.
inline void SaveFrame(GW_HANDLER_PARAMETERS) {
  GW_ASSERT(thread.is_running() && fp >= thread.stack().java_base());
  GW_ASSERT(CodeOfFrame(fp)->At(CodeOfFrame(fp)->SiteAt(pc).offset) == pc);
  thread.frames.newest = fp;
  thread.frames.pc = pc;
}

// Goes on at the nearest exception handler that catches the pending exception. If there is none
// above the newest entry frame, it returns to C++.
void Unwind(GW_HANDLER_PARAMETERS);

// Each of these throws for the instruction at `pc`, and unwinds.
void ThrowNullPointer(GW_HANDLER_PARAMETERS);
void ThrowIndexOutOfBounds(GW_HANDLER_PARAMETERS);
void ThrowArrayStore(GW_HANDLER_PARAMETERS);
void ThrowClassCast(GW_HANDLER_PARAMETERS);
void ThrowDivisionByZero(GW_HANDLER_PARAMETERS);

// The slow paths of a loop's back edge, a call and a CheckStack that have found the thread's limit
// word in their way. Each serves the thread's requests or grows its stack, and then finishes the
// instruction.
void PollAndJump(GW_HANDLER_PARAMETERS);
void PollAndCall(GW_HANDLER_PARAMETERS, const Code* code);
void GrowStackAndContinue(GW_HANDLER_PARAMETERS);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_DISPATCH_H_
