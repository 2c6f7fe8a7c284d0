// Calls and returns. A call writes its callee's header and jumps: it is no C call.
#ifndef GANGWAY_INTERP_EXEC_CALLS_H_
#define GANGWAY_INTERP_EXEC_CALLS_H_

#include "interp/exec/heap_access.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/jdk/threads/lock_counting.h"
#include "runtime/link/resolve/dispatch.h"

namespace gangway::interp {

inline constexpr size_t kCallSize = InfoOf(Op::kCall).size;

// These translate the method, or select it first, and then call it.
void CallUntranslated(GW_HANDLER_PARAMETERS, Method& method);
void CallSelected(GW_HANDLER_PARAMETERS, Method& resolved);
// For a receiver that neither of the site's caches holds.
void CallUncached(GW_HANDLER_PARAMETERS);

GW_INLINE void WriteHeader(Slot* frame, const Instruction* call, const Code* code) {
  frame[kCallerSlot].bits = std::bit_cast<uint64_t>(call);
  frame[kCodeSlot].bits = std::bit_cast<uint64_t>(code);
}

// One comparison checks for both stack overflow and requests.
GW_INLINE void Enter(GW_HANDLER_PARAMETERS, const Code* code) {
  Slot* frame = fp + pc->b;
  if (thread.IsBeyondLimit(frame)) [[unlikely]]
    return PollAndCall(pc, fp, thread, code);
  WriteHeader(frame, pc, code);
  return Dispatch(code->At(0), frame, thread);
}

GW_INLINE void EnterMethod(GW_HANDLER_PARAMETERS, Method& method) {
  const Code* code = method.code;
  if (code == nullptr) [[unlikely]]
    return CallUntranslated(pc, fp, thread, method);
  return Enter(pc, fp, thread, code);
}

GW_INLINE void ReturnTo(Slot* fp, JavaThread& thread, Slot result) {
  const Instruction* call = CallerOfFrame(fp);
  fp -= call->b;
  fp[call->a] = result;
  return Dispatch(call->After(kCallSize), fp, thread);
}

inline const Code* DirectCode(const Instruction* call) {
  return std::bit_cast<const Code*>(ReadShared(call->wide));
}

template <bool kChecksNull>
struct CallDirect {
  GW_RUN {
    if (kChecksNull && at.c().bits == 0) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    return Enter(at.pc, at.fp, at.thread, DirectCode(at.pc));
  }
};

template <bool kChecksNull>
struct CallLeaf {
  GW_RUN {
    if (kChecksNull && at.c().bits == 0) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    JavaThread& thread = at.thread;
    LeafResult result = std::bit_cast<LeafFunction>(at.pc->wide)(thread, at.fp + at.pc->c);
    if (!result.done) [[unlikely]]
      return EnterMethod(at.pc, at.fp, thread, thread.Metadata<Method>(at.pc->method));
    return at.Give(result.value.bits);
  }
};

struct CallDispatched {
  GW_RUN {
    const auto* receiver = As<Object*>(at.c());
    if (receiver == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    gc::ShapeId id = receiver->shape_id();
    InlineCache cache = ReadCache(at.pc->wide);
    if (cache.receiver != id) {
      const uint64_t* entry = MoreCacheEntry(at.pc, id);
      if (entry == nullptr || (cache = ReadCache(*entry)).receiver != id) [[unlikely]]
        return at.Leave(CallUncached);
    }
    return Enter(at.pc, at.fp, at.thread, CachedCode(at.pc, cache));
  }
};

// `pointer` is the root slot of a last argument that linking has supplied.
template <typename Policy>
struct CallWithAppendix {
  GW_RUN {
    at.fp[at.pc->b - 1].reference =
        Policy::LoadWeak(at.thread, std::bit_cast<typename Policy::Field*>(at.pc->pointer));
    return Enter(at.pc, at.fp, at.thread, DirectCode(at.pc));
  }
};

// MethodHandle.invokeBasic.
template <typename Policy>
struct CallHandle {
  GW_RUN {
    JavaThread& thread = at.thread;
    Object* handle = As<Object*>(at.c());
    if (handle == nullptr) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    Object* form = Policy::Load(
        thread, handle->At<typename Policy::Field>(OffsetOf(thread, jdk::kMethodHandleForm)));
    Object* member = Policy::Load(
        thread, form->At<typename Policy::Field>(OffsetOf(thread, jdk::kLambdaFormEntry)));
    return EnterMethod(at.pc, at.fp, thread, TargetOfMember(thread, member));
  }
};

// MethodHandle.linkTo*. The MemberName lies where the callee's header will.
template <bool kSelects>
struct CallMember {
  GW_RUN {
    Method& method = TargetOfMember(at.thread, As<Object*>(at.b()));
    if (!method.is_static() && at.c().bits == 0) [[unlikely]]
      return at.Leave(ThrowNullPointer);
    if (kSelects) return CallSelected(at.pc, at.fp, at.thread, method);
    return EnterMethod(at.pc, at.fp, at.thread, method);
  }
};

GW_INLINE Slot RunNative(GW_HANDLER_PARAMETERS) {
  Anchor(pc, fp, thread);
  return std::bit_cast<NativeFunction>(pc->wide)(thread, fp + pc->c, pc->pointer);
}

struct Native {
  GW_RUN {
    Slot result = RunNative(at.pc, at.fp, at.thread);
    if (at.thread.has_exception()) [[unlikely]]
      return at.Leave(Unwind);
    return at.Give(result.bits);
  }
};

// A call of code that is just Native and a return, with those two done on the spot.
struct CallNative {
  GW_RUN {
    JavaThread& thread = at.thread;
    const Code* code = DirectCode(at.pc);
    Slot* frame = at.fp + at.pc->b;
    if (thread.IsBeyondLimit(frame)) [[unlikely]]
      return at.Leave(PollAndCall, code);
    WriteHeader(frame, at.pc, code);
    Slot result = RunNative(code->At(0), frame, thread);
    // Read again, so that neither is kept in a register across the call.
    if (thread.has_exception()) [[unlikely]]
      return Unwind(DirectCode(at.pc)->At(0), at.fp + at.pc->b, thread);
    return at.Give(result.bits);
  }
};

// Starts a method that has a leaf, for callers that could not know.
struct TryLeaf {
  GW_RUN {
    LeafResult result = std::bit_cast<LeafFunction>(at.pc->wide)(at.thread, at.fp + at.pc->c);
    if (result.done) [[likely]]
      return ReturnTo(at.fp, at.thread, result.value);
    return at.Next();
  }
};

struct Register {
  GW_INLINE static Slot Get(auto at) { return at.a(); }
};
struct LowBit {
  GW_INLINE static Slot Get(auto at) { return {at.a().bits & 1}; }
};
struct Immediate {
  GW_INLINE static Slot Get(auto at) { return Slot::Of(at.pc->k); }
};

template <typename Result>
struct Return {
  GW_RUN {
    if constexpr (std::is_void_v<Result>) {
      const Instruction* call = CallerOfFrame(at.fp);
      return Dispatch(call->After(kCallSize), at.fp - call->b, at.thread);
    } else {
      return ReturnTo(at.fp, at.thread, Result::Get(at));
    }
  }
};

// Precedes each return of a method that takes or releases a lock; see
// runtime/jdk/threads/lock_counting.h.
struct CountHold {
  GW_RUN {
    ApplyHoldEffect(at.thread, static_cast<HoldEffect>(at.pc->k), at.a(), at.b());
    return at.Next();
  }
};

// For a frame too large for the stack's slack; a is its size.
struct CheckStack {
  GW_RUN {
    if (at.thread.IsBeyondLimit(at.fp + at.pc->a)) [[unlikely]]
      return at.Leave(GrowFrameAndGoOn);
    return at.Next();
  }
};

// Follows the call that Engine::Invoke makes, and so returns to C++.
struct Exit {
  static void Run(auto /*at*/) {}
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_CALLS_H_
