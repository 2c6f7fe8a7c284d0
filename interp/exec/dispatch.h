// What all handlers share.
//
// A semantics type has `template <typename Then> static void Run(pc, fp, thread)`,
// and ends in `Then::Next` to go on. That is a dispatch, or within a
// superinstruction the next type's Run.
//
// The C stack stays flat only if every call in tail position becomes a jump. So
// handlers take no local's address and have no destructor, and whatever needs
// either lives in a cold handler's helper, which is never inlined.
#ifndef GANGWAY_INTERP_EXEC_DISPATCH_H_
#define GANGWAY_INTERP_EXEC_DISPATCH_H_

#include "interp/isa/code.h"
#include "runtime/thread/java_thread.h"

#define GW_HANDLER_PARAMETERS const Instruction *pc, Slot *fp, JavaThread &thread
#define GW_RUN             \
  template <typename Then> \
  [[gnu::always_inline]] static void Run(GW_HANDLER_PARAMETERS)
#define GW_COLD_HANDLER [[gnu::noinline]] void

namespace gangway::interp {

[[gnu::always_inline]] inline void Dispatch(GW_HANDLER_PARAMETERS) {
  return ReadShared(pc->handler)(pc, fp, thread);
}

// Before anything that can reach a safepoint or walk the stack.
inline void Anchor(GW_HANDLER_PARAMETERS) {
  thread.frame = fp;
  thread.pc = pc;
}

// Goes on at the nearest handler of the pending exception.
void Unwind(GW_HANDLER_PARAMETERS);

// Each of these throws for the instruction at `pc`, and unwinds.
void ThrowNullPointer(GW_HANDLER_PARAMETERS);
void ThrowIndexOutOfBounds(GW_HANDLER_PARAMETERS);
void ThrowArrayStore(GW_HANDLER_PARAMETERS);
void ThrowClassCast(GW_HANDLER_PARAMETERS);
void ThrowDivisionByZero(GW_HANDLER_PARAMETERS);

// These deal with the limit word, and then run the instruction again.
void PollAndRetry(GW_HANDLER_PARAMETERS);
void MakeRoomAndRetry(GW_HANDLER_PARAMETERS);
void GrowFrameAndRetry(GW_HANDLER_PARAMETERS);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_DISPATCH_H_
