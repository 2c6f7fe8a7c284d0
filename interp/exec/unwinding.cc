// Throws the exceptions that instructions raise, and unwinds frames to the handler that catches
// one.
#include <algorithm>

#include "interp/exec/arithmetic.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/exceptions.h"

namespace gangway::interp {
namespace {

// Whether the clause catches the pending exception. Resolving the clause's type may run Java code.
// If that fails, its error replaces the pending exception.
[[gnu::noinline]] bool Catches(JavaThread& thread, const CatchClause& clause) {
  if (clause.type == 0) return true;
  Local exception(thread, thread.TakeException());
  const Class* type = ResolveClass(thread, *clause.holder, clause.type);
  if (type == nullptr) return false;
  thread.exception = *exception;
  return thread.ClassOf(*exception).IsSubtypeOf(*type);
}

const Instruction* FindHandler(const Code& code, const Instruction* pc, JavaThread& thread) {
  for (uint32_t i = code.SiteAt(pc).first_catch; i != kNoCatch; i = code.catches[i].next) {
    // Exception handlers can form a loop that has no branch, so this must poll.
    const CatchClause& clause = code.catches[i];
    if (thread.has_requests() && !thread.PollAtHandler(*clause.holder, clause.type == 0)) continue;
    if (Catches(thread, clause)) return code.At(clause.target);
  }
  return nullptr;
}

// Building a message needs destructors, which would keep the caller from ending in a tail call.
template <void (*kThrow)(GW_HANDLER_PARAMETERS)>
[[gnu::noinline]] void ThrowOutOfLine(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  kThrow(pc, fp, thread);
}

void NullPointer(GW_HANDLER_PARAMETERS) { Throw(thread, kNullPointerException); }

void IndexOutOfBounds(GW_HANDLER_PARAMETERS) {
  Throw(thread, kArrayIndexOutOfBoundsException,
        Cat("Index ", As<int32_t>(SlotAt(fp, pc->c)), " out of bounds for length ",
            SlotAt(fp, pc->b).reference->length()));
}

void ArrayStore(GW_HANDLER_PARAMETERS) {
  Throw(thread, kArrayStoreException, thread.ClassOf(SlotAt(fp, pc->a).reference).JavaName());
}

void ClassCast(GW_HANDLER_PARAMETERS) {
  const Class& actual = thread.ClassOf(SlotAt(fp, pc->b).reference);
  const Class& expected = thread.Metadata<Class>(pc->Get(kClassId));
  Throw(thread, kClassCastException,
        Cat("class ", actual.JavaName(), " cannot be cast to class ", expected.JavaName(), " (",
            DescribePlaces(thread, actual, expected), ")"));
}

void DivisionByZero(GW_HANDLER_PARAMETERS) { Throw(thread, kArithmeticException, "/ by zero"); }

}  // namespace

void Unwind(GW_HANDLER_PARAMETERS) {
  GW_ASSERT(thread.has_exception());
  if (thread.frames.is_suspending) return;
  while (const Code* code = CodeOfFrame(fp)) {
    if (code->is_bridge) return Dispatch(code->At(0), fp, thread);
    SaveFrame(pc, fp, thread);
    if (const Instruction* handler = FindHandler(*code, pc, thread))
      return Dispatch(handler, fp, thread);
    pc = CallerOfFrame(fp);
    // The caller's reference map still lists the arguments, but the callee may have put anything in
    // their slots.
    std::fill(fp - code->argument_slots, fp + 1, Slot{});
    fp = FrameBelow(fp, pc);
  }
  // A handler in the library may have turned the error of a timeout or a cancellation into another
  // exception. C++ must not get that one, since it might remember it as a lasting failure.
  if (thread.has_requests()) thread.ResumeUnwinding();
}

#define GW_THROWER(name)                    \
  void Throw##name(GW_HANDLER_PARAMETERS) { \
    ThrowOutOfLine<name>(pc, fp, thread);   \
    return Unwind(pc, fp, thread);          \
  }
GW_THROWER(NullPointer)
GW_THROWER(IndexOutOfBounds)
GW_THROWER(ArrayStore)
GW_THROWER(ClassCast)
GW_THROWER(DivisionByZero)
#undef GW_THROWER

}  // namespace gangway::interp
