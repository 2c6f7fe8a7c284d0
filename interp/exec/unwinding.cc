// Throwing what instructions throw, and finding the handler.
#include <algorithm>

#include "interp/exec/arithmetic.h"
#include "runtime/link/load/modules.h"
#include "runtime/link/resolve/resolution.h"
#include "runtime/object/exceptions.h"

namespace gangway::interp {
namespace {

// Resolving the type may run Java code, and if that fails its error is thrown instead.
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
    // Handlers can form a loop without any branch, so this polls.
    const CatchClause& clause = code.catches[i];
    if (thread.has_requests() && !thread.PollAtHandler(*clause.holder, clause.type == 0)) continue;
    if (Catches(thread, clause)) return code.At(clause.target);
  }
  return nullptr;
}

template <void (*kThrow)(GW_HANDLER_PARAMETERS)>
[[gnu::noinline]] void ThrowApart(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  kThrow(pc, fp, thread);
}

void NullPointer(GW_HANDLER_PARAMETERS) { Throw(thread, kNullPointerException); }

void IndexOutOfBounds(GW_HANDLER_PARAMETERS) {
  Throw(thread, kArrayIndexOutOfBoundsException,
        Cat("Index ", As<int32_t>(fp[pc->c]), " out of bounds for length ",
            fp[pc->b].reference->length()));
}

void ArrayStore(GW_HANDLER_PARAMETERS) {
  Throw(thread, kArrayStoreException, thread.ClassOf(fp[pc->a].reference).JavaName());
}

void ClassCast(GW_HANDLER_PARAMETERS) {
  const Class& actual = thread.ClassOf(fp[pc->b].reference);
  const Class& expected = thread.Metadata<Class>(pc->k);
  Throw(thread, kClassCastException,
        Cat("class ", actual.JavaName(), " cannot be cast to class ", expected.JavaName(), " (",
            DescribePlaces(thread, actual, expected), ")"));
}

void DivisionByZero(GW_HANDLER_PARAMETERS) { Throw(thread, kArithmeticException, "/ by zero"); }

}  // namespace

void Unwind(GW_HANDLER_PARAMETERS) {
  while (const Code* code = CodeOfFrame(fp)) {
    Anchor(pc, fp, thread);
    if (const Instruction* handler = FindHandler(*code, pc, thread))
      return Dispatch(handler, fp, thread);
    pc = CallerOfFrame(fp);
    // The caller's map still lists the arguments, which the callee has reused.
    std::fill(fp - code->argument_slots, fp + 1, Slot{});
    fp -= pc->b;
  }
  // C++ must not take what a library handler has made of a stop for a failure to remember.
  if (thread.has_requests()) thread.ResumeUnwinding();
}

#define GW_THROWER(name)                    \
  void Throw##name(GW_HANDLER_PARAMETERS) { \
    ThrowApart<name>(pc, fp, thread);       \
    return Unwind(pc, fp, thread);          \
  }
GW_THROWER(NullPointer)
GW_THROWER(IndexOutOfBounds)
GW_THROWER(ArrayStore)
GW_THROWER(ClassCast)
GW_THROWER(DivisionByZero)
#undef GW_THROWER

}  // namespace gangway::interp
