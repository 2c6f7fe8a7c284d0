// The semantics of calls and returns. A call from Java to Java is no C call: it writes the header
// of the callee's frame, and jumps to the callee's first instruction.
#ifndef GANGWAY_INTERP_EXEC_CALLS_H_
#define GANGWAY_INTERP_EXEC_CALLS_H_

#include "interp/exec/heap_access.h"
#include "interp/isa/inline_cache.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/jdk/threads/lock_counting.h"
#include "runtime/link/resolve/dispatch.h"

namespace gangway::interp {

// Translates the method, and calls it.
void CallUntranslated(GW_HANDLER_PARAMETERS, Method& method);
// Calls the method that the receiver selects, without using a cache.
void CallSelected(GW_HANDLER_PARAMETERS, Method& resolved);
// Calls for a receiver that the instruction's caches do not hold, and updates them.
void CallUncached(GW_HANDLER_PARAMETERS);

GW_INLINE void WriteHeader(Slot* frame, const Instruction* call, const Code* code) {
  frame[kCallerSlot].bits = std::bit_cast<uint64_t>(call);
  frame[kCodeSlot].bits = std::bit_cast<uint64_t>(code);
}

// Pushes a frame for `code`, and jumps to it. One comparison with the thread's limit word checks
// both for stack overflow and for requests.
GW_INLINE void Enter(GW_HANDLER_PARAMETERS, const Code* code) {
  Slot* frame = fp + pc->callee_frame();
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
  fp = FrameBelow(fp, call);
  SlotAt(fp, call->a) = result;
  return Dispatch(call->After(kCallSize), fp, thread);
}

// Another thread may be replacing it with newer code.
GW_INLINE const Code* CalleeCodeOf(auto at) {
  return &at.thread.template Metadata<Code>(ReadShared(at.Get(kCalleeCode)));
}

// A leaf runs without a frame of its own and without SaveFrame, so nothing could find the thread's
// roots while it does.
GW_INLINE LeafResult RunLeaf(auto at) {
  const NoSafepointScope no_safepoint(at.thread);
  return at.Get(kLeafFunction)(at.thread, at.fp + at.pc->first_argument());
}

template <bool kChecksNull>
struct CallDirect {
  GW_RUN {
    if constexpr (kChecksNull) {
      if (at.c().bits == 0) [[unlikely]]
        return at.SlowPath(ThrowNullPointer);
    }
    return Enter(at.pc, at.fp, at.thread, CalleeCodeOf(at));
  }
};

// Tries the C++ function that stands in for the method, and calls the method if that declines.
template <bool kChecksNull>
struct CallLeaf {
  GW_RUN {
    if constexpr (kChecksNull) {
      if (at.c().bits == 0) [[unlikely]]
        return at.SlowPath(ThrowNullPointer);
    }
    JavaThread& thread = at.thread;
    LeafResult result = RunLeaf(at);
    if (!result.done) [[unlikely]]
      return EnterMethod(at.pc, at.fp, thread, thread.Metadata<Method>(at.Get(kCallee)));
    return at.Produce(result.value.bits);
  }
};

// A virtual or interface call.
struct CallDispatched {
  GW_RUN {
    const auto* receiver = As<Object*>(at.c());
    if (receiver == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    gc::ShapeId id = receiver->shape_id();
    InlineCache cache = ReadShared(at.Get(kInlineCache));
    if (cache.receiver != id) {
      const InlineCache* entry = CacheTableEntry(at.pc, id);
      if (entry == nullptr || (cache = ReadShared(*entry)).receiver != id) [[unlikely]]
        return at.SlowPath(CallUncached);
    }
    return Enter(at.pc, at.fp, at.thread, CachedCode(at.pc, cache));
  }
};

// An invokedynamic or a signature-polymorphic call, whose target takes one more argument than the
// bytecode passes.
template <typename Policy>
struct CallWithAppendix {
  GW_RUN {
    (at.fp + at.pc->callee_frame())[-1].reference = Policy::LoadWeak(
        at.thread, at.thread.template RootSlot<typename Policy::Field>(at.Get(kAppendix)));
    return Enter(at.pc, at.fp, at.thread, CalleeCodeOf(at));
  }
};

// MethodHandle.invokeBasic, which calls the method that implements the handle's LambdaForm.
template <typename Policy>
struct CallHandle {
  GW_RUN {
    JavaThread& thread = at.thread;
    Object* handle = As<Object*>(at.c());
    if (handle == nullptr) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    Object* form = Policy::Load(
        thread, handle->At<typename Policy::Field>(OffsetOf(thread, jdk::kMethodHandleForm)));
    Object* member = Policy::Load(
        thread, form->At<typename Policy::Field>(OffsetOf(thread, jdk::kLambdaFormEntry)));
    return EnterMethod(at.pc, at.fp, thread, TargetOfMember(thread, member));
  }
};

// MethodHandle.linkToStatic and its kin. Their last argument is a MemberName, which says what to
// call and is not passed on, so it lies where the callee's header will.
template <bool kSelects>
struct CallMember {
  GW_RUN {
    Method& method = TargetOfMember(at.thread, As<Object*>(SlotAt(at.fp, at.pc->callee_frame())));
    if (!method.is_static() && SlotAt(at.fp, at.pc->first_argument()).bits == 0) [[unlikely]]
      return at.SlowPath(ThrowNullPointer);
    if (kSelects) return CallSelected(at.pc, at.fp, at.thread, method);
    return EnterMethod(at.pc, at.fp, at.thread, method);
  }
};

GW_INLINE Slot RunNative(GW_HANDLER_PARAMETERS) {
  SaveFrame(pc, fp, thread);
  return pc->Get(kNativeFunction)(thread, fp + pc->first_argument(),
                                  &thread.Metadata<char>(pc->Get(kNativeData)));
}

// The body of a native method.
struct Native {
  GW_RUN {
    Slot result = RunNative(at.pc, at.fp, at.thread);
    if (at.thread.has_exception()) [[unlikely]]
      return at.SlowPath(Unwind);
    return at.Produce(result.bits);
  }
};

// Calls a method whose code is only a Native and a return, and does the work of both here.
struct CallNative {
  GW_RUN {
    JavaThread& thread = at.thread;
    const Code* code = CalleeCodeOf(at);
    Slot* frame = at.fp + at.pc->callee_frame();
    if (thread.IsBeyondLimit(frame)) [[unlikely]]
      return at.SlowPath(PollAndCall, code);
    GW_ASSERT(code->sites[0].op == Op::kNative);
    WriteHeader(frame, at.pc, code);
    Slot result = RunNative(code->At(0), frame, thread);
    // The code and the frame are computed again, so that neither is saved across the call.
    if (thread.has_exception()) [[unlikely]]
      return Unwind(CalleeCodeOf(at)->At(0), at.fp + at.pc->callee_frame(), thread);
    return at.Produce(result.bits);
  }
};

// Begins a method that has a leaf, for the sake of callers that did not know which method they
// would reach, such as virtual calls.
struct TryLeaf {
  GW_RUN {
    LeafResult result = RunLeaf(at);
    if (result.done) [[likely]]
      return ReturnTo(at.fp, at.thread, result.value);
    return at.Next();
  }
};

// Where a return takes its result from.
struct FromRegister {
  GW_INLINE static Slot Get(auto at) { return at.a(); }
};
struct FromLowBit {
  GW_INLINE static Slot Get(auto at) { return {at.a().bits & 1}; }
};
struct FromConstant {
  GW_INLINE static Slot Get(auto at) { return Slot::Of(at.Get(kConstant32)); }
};

template <typename Result>
struct Return {
  GW_RUN {
    if constexpr (std::is_void_v<Result>) {
      const Instruction* call = CallerOfFrame(at.fp);
      return Dispatch(call->After(kCallSize), FrameBelow(at.fp, call), at.thread);
    } else {
      return ReturnTo(at.fp, at.thread, Result::Get(at));
    }
  }
};

// Precedes each return of a method that takes or releases a lock; see
// runtime/jdk/threads/lock_counting.h.
struct CountHold {
  GW_RUN {
    ApplyHoldEffect(at.thread, at.Get(kHoldEffect), at.a(), at.b());
    return at.Next();
  }
};

// Begins a method whose frame is larger than the slack that a call's check of the limit leaves.
struct CheckStack {
  GW_RUN {
    if (at.thread.IsBeyondLimit(at.fp + at.pc->a)) [[unlikely]]
      return at.SlowPath(GrowStackAndContinue);
    return at.Next();
  }
};

// Follows the call instruction that Engine::Invoke makes up. It dispatches nothing, and so returns
// to C++.
struct Exit {
  static void Run(auto /*at*/) {}
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_CALLS_H_
