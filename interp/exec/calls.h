// Calls and returns. A call writes its callee's header and jumps: it is no C call.
#ifndef GANGWAY_INTERP_EXEC_CALLS_H_
#define GANGWAY_INTERP_EXEC_CALLS_H_

#include "interp/exec/heap_access.h"
#include "runtime/link/call_sites.h"
#include "runtime/link/dispatch.h"
#include "runtime/natives/registry.h"

namespace gangway::interp {

inline constexpr size_t kCallSize = InfoOf(Op::kCall).size;

// These translate the method, or select it first, and then call it.
void CallUntranslated(GW_HANDLER_PARAMETERS, Method& method);
void CallSelected(GW_HANDLER_PARAMETERS, Method& resolved);
// Fills the inline cache or counts the miss, too.
void CallUncached(GW_HANDLER_PARAMETERS);

// One comparison checks for both stack overflow and requests.
[[gnu::always_inline]] inline void Enter(GW_HANDLER_PARAMETERS, const Code* code) {
  Slot* frame = fp + pc->b;
  if (thread.IsBeyondLimit(frame)) [[unlikely]]
    return MakeRoomAndRetry(pc, fp, thread);
  frame[kCallerSlot].bits = std::bit_cast<uint64_t>(pc);
  frame[kCodeSlot].bits = std::bit_cast<uint64_t>(code);
  return Dispatch(code->At(0), frame, thread);
}

[[gnu::always_inline]] inline void EnterMethod(GW_HANDLER_PARAMETERS, Method& method) {
  const Code* code = method.code;
  if (code == nullptr) [[unlikely]]
    return CallUntranslated(pc, fp, thread, method);
  return Enter(pc, fp, thread, code);
}

[[gnu::always_inline]] inline void ReturnTo(Slot* fp, JavaThread& thread, Slot result) {
  const Instruction* call = CallerOfFrame(fp);
  fp -= call->b;
  fp[call->a] = result;
  return Dispatch(call->After(kCallSize), fp, thread);
}

inline Method& MethodOf(const Instruction* call) {
  return *static_cast<Method*>(const_cast<void*>(call->pointer));
}
inline const Code* DirectCode(const Instruction* call) {
  return std::bit_cast<const Code*>(ReadShared(call->wide));
}

template <bool kChecksNull>
struct CallDirect {
  GW_RUN {
    if (kChecksNull && fp[pc->c].reference == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    return Enter(pc, fp, thread, DirectCode(pc));
  }
};

template <bool kChecksNull>
struct CallLeaf {
  GW_RUN {
    if (kChecksNull && fp[pc->c].reference == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    LeafResult result = std::bit_cast<LeafFunction>(pc->wide)(thread, fp + pc->c);
    if (!result.done) [[unlikely]]
      return EnterMethod(pc, fp, thread, MethodOf(pc));
    fp[pc->a] = result.value;
    return Then::Next(pc, fp, thread);
  }
};

template <bool kInterface>
struct CallDispatched {
  GW_RUN {
    const Object* receiver = fp[pc->c].reference;
    if (receiver == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    InlineCache cache = ReadCache(pc);
    if (receiver->shape_id() == cache.receiver) [[likely]]
      return Enter(pc, fp, thread, CachedCode(pc, cache));
    if (!InlineCache::IsSettled(ReadShared(pc->misses))) [[unlikely]]
      return CallUncached(pc, fp, thread);
    Class& type = thread.ClassOf(receiver);
    Method& resolved = MethodOf(pc);
    Method* method =
        kInterface ? FindInterfaceMethod(type, resolved) : &*type.vtable()[resolved.dispatch_index];
    const Code* code = method != nullptr ? method->code.get() : nullptr;
    if (code == nullptr) [[unlikely]]
      return CallSelected(pc, fp, thread, resolved);
    return Enter(pc, fp, thread, code);
  }
};

// `pointer` is the root slot of a last argument that linking has supplied.
template <typename Policy>
struct CallWithAppendix {
  GW_RUN {
    Write(fp, static_cast<Reg>(pc->b - 1),
          ReadRoot<Policy>(thread, std::bit_cast<uint64_t>(pc->pointer)));
    return Enter(pc, fp, thread, DirectCode(pc));
  }
};

// MethodHandle.invokeBasic.
template <typename Policy>
struct CallHandle {
  GW_RUN {
    Object* handle = fp[pc->c].reference;
    if (handle == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    Object* form =
        Policy::Load(thread, handle->At<typename Policy::Field>(thread.fields().handle_form));
    Object* member =
        Policy::Load(thread, form->At<typename Policy::Field>(thread.fields().form_entry));
    return EnterMethod(pc, fp, thread, TargetOfMember(thread, member));
  }
};

// MethodHandle.linkTo*. The MemberName lies where the callee's header will.
template <bool kSelects>
struct CallMember {
  GW_RUN {
    Method& method = TargetOfMember(thread, fp[pc->b].reference);
    if (!method.is_static() && fp[pc->c].reference == nullptr) [[unlikely]]
      return ThrowNullPointer(pc, fp, thread);
    if (kSelects) return CallSelected(pc, fp, thread, method);
    return EnterMethod(pc, fp, thread, method);
  }
};

struct Native {
  GW_RUN {
    Anchor(pc, fp, thread);
    Slot result = std::bit_cast<NativeFunction>(pc->wide)(thread, fp + pc->c, pc->pointer);
    if (thread.has_exception()) [[unlikely]]
      return Unwind(pc, fp, thread);
    fp[pc->a] = result;
    return Then::Next(pc, fp, thread);
  }
};

// Starts a method that has a leaf, for callers that could not know.
struct TryLeaf {
  GW_RUN {
    LeafResult result = std::bit_cast<LeafFunction>(pc->wide)(thread, fp + pc->c);
    if (result.done) [[likely]]
      return ReturnTo(fp, thread, result.value);
    return Then::Next(pc, fp, thread);
  }
};

struct Register {
  static Slot Get(const Instruction* pc, const Slot* fp) { return fp[pc->a]; }
};
struct LowBit {
  static Slot Get(const Instruction* pc, const Slot* fp) { return {fp[pc->a].bits & 1}; }
};
struct Immediate {
  static Slot Get(const Instruction* pc, const Slot* fp) { return Slot::Of(pc->k); }
};

template <typename Result>
struct Return {
  GW_RUN {
    if constexpr (std::is_void_v<Result>) {
      const Instruction* call = CallerOfFrame(fp);
      return Dispatch(call->After(kCallSize), fp - call->b, thread);
    } else {
      return ReturnTo(fp, thread, Result::Get(pc, fp));
    }
  }
};

// For a frame too large for the stack's slack; a is its size.
struct CheckStack {
  GW_RUN {
    if (thread.IsBeyondLimit(fp + pc->a)) [[unlikely]]
      return GrowFrameAndRetry(pc, fp, thread);
    return Then::Next(pc, fp, thread);
  }
};

// Follows the call that Engine::Invoke makes, and so returns to C++.
struct Exit {
  GW_RUN {}
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_EXEC_CALLS_H_
