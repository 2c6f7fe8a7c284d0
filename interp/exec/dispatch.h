// What all handlers share.
//
// An op's semantics is a type with `static void Run(auto at)`. It reads its operands
// from the Cursor, and ends by calling Next, Give or Leave on it.
//
// The C stack stays flat only if every call in tail position becomes a jump. So
// handlers take no local's address and have no destructor, and whatever needs
// either lives in a cold handler's helper, which is never inlined.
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

// Ends a handler.
struct DispatchNext {
  GW_INLINE static void Run(GW_HANDLER_PARAMETERS, uint64_t /*last*/) {
    return Dispatch(pc, fp, thread);
  }
};

// An instruction as it runs. Within a superinstruction, `Rest` is the steps that
// follow, and the operands in `kForwarded` come from `last` instead of the frame.
template <size_t kBytes, int kForwarded = 0, typename Rest = DispatchNext>
struct Cursor {
  static constexpr size_t kSize = kBytes;

  GW_INLINE Slot a() const { return {(kForwarded & kFromLastA) != 0 ? last : fp[pc->a].bits}; }
  GW_INLINE Slot b() const { return {(kForwarded & kFromLastB) != 0 ? last : fp[pc->b].bits}; }
  GW_INLINE Slot c() const { return {(kForwarded & kFromLastC) != 0 ? last : fp[pc->c].bits}; }

  GW_INLINE void Next() const { return Rest::Run(pc->After(kSize), fp, thread, last); }
  // Writes register a, and goes on.
  template <typename T>
  GW_INLINE void Give(T result) const {
    uint64_t bits = Slot::Of(result).bits;
    fp[pc->a].bits = bits;
    return Rest::Run(pc->After(kSize), fp, thread, bits);
  }
  GW_INLINE void JumpBy(int32_t bytes) const { return Dispatch(pc->After(bytes), fp, thread); }
  // Leaves the instruction to a cold handler.
  template <typename... Parameters, typename... Arguments>
  GW_INLINE void Leave(void (*cold)(GW_HANDLER_PARAMETERS, Parameters...),
                       Arguments&&... arguments) const {
    return cold(pc, fp, thread, arguments...);
  }

  const Instruction* pc;
  Slot* fp;
  JavaThread& thread;
  uint64_t last = 0;  // What the superinstruction wrote last.
};

template <typename T>
GW_INLINE T As(Slot slot) {
  if constexpr (std::is_pointer_v<T>) {
    return std::bit_cast<T>(slot.bits);
  } else {
    return slot.As<T>();
  }
}

// Before anything that can reach a safepoint or walk the stack.
inline void Anchor(GW_HANDLER_PARAMETERS) {
  thread.frames.newest = fp;
  thread.frames.pc = pc;
}

// Goes on at the nearest handler of the pending exception.
void Unwind(GW_HANDLER_PARAMETERS);

// Each of these throws for the instruction at `pc`, and unwinds.
void ThrowNullPointer(GW_HANDLER_PARAMETERS);
void ThrowIndexOutOfBounds(GW_HANDLER_PARAMETERS);
void ThrowArrayStore(GW_HANDLER_PARAMETERS);
void ThrowClassCast(GW_HANDLER_PARAMETERS);
void ThrowDivisionByZero(GW_HANDLER_PARAMETERS);

// These deal with the limit word, and then finish a loop's jump, a call or a CheckStack.
void PollAndJump(GW_HANDLER_PARAMETERS);
void PollAndCall(GW_HANDLER_PARAMETERS, const Code* code);
void GrowFrameAndGoOn(GW_HANDLER_PARAMETERS);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_DISPATCH_H_
