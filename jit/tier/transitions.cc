#include "jit/tier/transitions.h"

#include <vector>

#include "gc/select/access.h"
#include "interp/exec/calls.h"
#include "interp/exec/handlers.h"
#include "interp/exec/interpreter.h"
#include "interp/exec/patching.h"
#include "jit/build/source.h"
#include "jit/tier/exits.h"
#include "jit/tier/tier.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/continuation/continuation.h"
#include "runtime/thread/sync/monitors.h"

namespace gangway::jit {
namespace {

using interp::Instruction;

void UnwindRun(const Instruction* pc, Slot* bridge, JavaThread& thread);

// The code of every bridge.
constinit const struct {
  interp::Code code{.frame_slots = kBridgeSlots, .is_bridge = true};
  Instruction unwind{UnwindRun};
} kBridgeCode;

// Ends a transition. A bridge unwinds its run if it has an exception.
GW_INLINE void GoOn(Position at, JavaThread& thread) {
  if (thread.has_exception()) return interp::Unwind(at.pc, at.fp, thread);
  return interp::Dispatch(at.pc, at.fp, thread);
}

// Back to machine code.
Position Resume(Bridge& bridge) {
  return {bridge.call()->After(interp::kCallSize), bridge.slots()};
}

void SaveBridge(JavaThread& thread, Bridge& bridge) {
  thread.frames.newest = bridge.slots();
  thread.frames.pc = bridge.call();
}

// Pops compiled frames until one has a handler to try, which the interpreter does.
[[gnu::noinline]] Position FindFrameToUnwind(JavaThread& thread, Bridge& bridge) {
  Frame frame(bridge);
  for (; !frame.is_end(); frame = frame.Caller()) {
    if (!frame.site().has_handler) continue;
    const bool is_poll = frame.site().kind == SiteKind::kPoll;
    const Position at = Interpret(thread, frame);
    // A poll runs no handler of its own method, and neither does a method's first instruction.
    return is_poll ? Position{interp::CodeOfFrame(at.fp)->At(0), at.fp} : at;
  }
  Slot* fp = frame.top();
  const Instruction* call = interp::CallerOfFrame(fp);
  std::fill(fp - frame.method(thread).argument_slots, fp + 1, Slot{});
  return {call, interp::FrameBelow(fp, call)};
}

void UnwindRun(const Instruction* /*pc*/, Slot* bridge, JavaThread& thread) {
  const Position at = FindFrameToUnwind(thread, BridgeAt(bridge));
  return interp::Unwind(at.pc, at.fp, thread);
}

// Calls the interpreter with arguments that are in its form already, whatever that needs first.
// With `resolved`, the receiver selects the method.
[[gnu::noinline]] Position CallWithCare(JavaThread& thread, Bridge& bridge, Method& callee,
                                        Slot* arguments, Method* resolved) {
  Slot* fp = arguments + callee.argument_slots;
  Method* method = &callee;
  SaveBridge(thread, bridge);
  if (method->code == nullptr || resolved != nullptr || thread.IsBeyondLimit(fp)) {
    Class* receiver = resolved != nullptr ? &thread.ClassOf(arguments[0].reference) : nullptr;
    interp::WithRootedArguments(thread, callee, arguments, [&] {
      if (resolved != nullptr) method = SelectMethod(thread, *receiver, *resolved);
      if (method != nullptr && interp::CodeOf(thread, *method) != nullptr &&
          thread.IsBeyondLimit(fp))
        (void)thread.HandleLimit(fp, method);
    });
    if (thread.has_exception()) return Resume(bridge);
  }
  const interp::Code* code = method->code;
  interp::WriteHeader(fp, bridge.call(), code);
  return {code->At(0), fp};
}

// Brings all arguments together above the bridge, and gives where they begin.
Slot* GatherArguments(JavaThread& thread, Bridge& bridge, const Method& callee) {
  Slot* arguments = bridge.registers.data();
  const int count = callee.argument_slots;
  for (int i = kArgumentRegisters; i < count; ++i) arguments[i] = bridge.slots()[i - count];
  PrepareBridge(bridge, Tier::Of(thread).ResumptionAfter(callee), arguments + count);
  return arguments;
}

[[gnu::noinline]] Position PrepareCall(JavaThread& thread, Bridge& bridge, Method& callee,
                                       bool selects) {
  Slot* arguments = GatherArguments(thread, bridge, callee);
  ForEachParameter(callee, [&](int slot, Type type) {
    if (type == Type::kRef) arguments[slot].reference = Expand(thread, arguments[slot].bits);
  });
  if (!callee.is_static() && arguments[0].reference == nullptr) {
    SaveBridge(thread, bridge);
    Throw(thread, kNullPointerException);
    return Resume(bridge);
  }
  const Site site = Frame(bridge).site();
  Method* resolved = site.subject != 0 ? &thread.Metadata<Method>(site.subject) : &callee;
  return CallWithCare(thread, bridge, callee, arguments,
                      selects && site.kind == SiteKind::kVirtualCall ? resolved : nullptr);
}

void CallSlowly(Method& callee, Slot* bridge, JavaThread& thread) {
  return GoOn(PrepareCall(thread, BridgeAt(bridge), callee, /*selects=*/true), thread);
}

void CallInterpreted(Method& callee, Slot* bridge, JavaThread& thread) {
  const interp::Code* code = callee.code;
  Slot* fp = bridge + kShortBridgeSlots + callee.argument_slots;
  if (callee.leaf != 0) Tier::Of(thread).CountLeafCall(thread, callee);
  // Selecting an abstract method again gives the right words for its error.
  if (code == nullptr || callee.argument_slots > 64 || thread.IsBeyondLimit(fp)) [[unlikely]]
    return GoOn(PrepareCall(thread, BridgeAt(bridge), callee, callee.is_abstract()), thread);
  // The first map lists the arguments that will be used as references.
  Slot* arguments = GatherArguments(thread, BridgeAt(bridge), callee);
  for (uint64_t bits = *code->reference_maps; bits != 0; bits &= bits - 1) {
    Slot& argument = arguments[std::countr_zero(bits)];
    argument.reference = Expand(thread, argument.bits);
  }
  interp::WriteHeader(fp, BridgeAt(bridge).call(), code);
  return interp::Dispatch(code->At(0), fp, thread);
}

// For a marked frame whose call or slow path has ended. What has had no effect is done again.
Position ExitAfterSite(JavaThread& thread, const Frame& frame, Slot result) {
  const Site site = frame.site();
  const Position at = Interpret(thread, frame);
  if (site.kind == SiteKind::kMonitorEnter || site.kind == SiteKind::kMonitorExit)
    return {at.pc->After(interp::InfoOf(Op::kMonitorEnter).size), at.fp};
  if (!site.is_plain_call() && site.kind != SiteKind::kDeclinedLeaf) return at;
  if (site.is_plain_call() && site.result() == Type::kRef)
    result.reference = Expand(thread, result.bits);
  if (site.result() != Type::kVoid) interp::SlotAt(at.fp, at.pc->a) = result;
  return {at.pc->After(interp::kCallSize), at.fp};
}

Position ServePoll(JavaThread& thread, Bridge& bridge, const Frame& frame) {
  // A thread that looks for a place to stop or to yield must see every call, as the interpreter
  // does.
  if (thread.IsRequested(JavaThread::kTerminateRequest)) return Interpret(thread, frame);
  const bool goes_on = thread.HandleLimit(bridge.slots(), nullptr);
  return goes_on && thread.IsRequested(JavaThread::kYieldRequest) ? Interpret(thread, frame)
                                                                  : Resume(bridge);
}

// Whether a store into the object needs no barrier; see jit/passes/barriers.cc.
bool IsYoung(JavaThread& thread, const Object* object) {
  return gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    if (P::kFastPaths.store != gc::FastPaths::Store::kByCard) return true;
    const uintptr_t card =
        thread.card_bias + (std::bit_cast<uintptr_t>(object) >> P::kFastPaths.card_shift);
    return LoadRelaxed(std::bit_cast<const uint8_t*>(card)) == P::kFastPaths.young_card;
  });
}

Position Allocate(JavaThread& thread, Bridge& bridge, const Frame& frame) {
  const Site& site = frame.site();
  const Class& type = thread.Metadata<Class>(site.subject);
  const auto number = bridge.result.As<int32_t>();
  Object* object = nullptr;
  if (site.kind == SiteKind::kNewMultiArray) {
    std::vector<int32_t> lengths;
    for (int i = 0; i < number; ++i)
      lengths.push_back(bridge.slots()[kBridgeSlots + i].As<int32_t>());
    object = NewMultiArray(thread, type, lengths);
  } else {
    object = site.kind == SiteKind::kNew ? NewObject(thread, type) : NewArray(thread, type, number);
  }
  if (object != nullptr && site.needs_young_object() && !IsYoung(thread, object))
    return Interpret(thread, frame);
  bridge.result.reference = object;
  return Resume(bridge);
}

Position EnterContendedMonitor(JavaThread& thread, Bridge& bridge, const Frame& frame) {
  // Only the interpreter can put a virtual thread's frames aside while it waits.
  if (Continuation::OfVirtualThread(thread) != nullptr) return Interpret(thread, frame);
  const Local object(thread, Expand(thread, bridge.result.bits));
  (void)EnterMonitor(thread, object);
  return Resume(bridge);
}

[[gnu::noinline]] Position ServeSlowPath(JavaThread& thread, Bridge& bridge) {
  Tier& tier = Tier::Of(thread);
  const Frame frame(bridge);
  const Site& site = frame.site();
  if (frame.is_marked()) return ExitAfterSite(thread, frame, bridge.result);
  PrepareBridge(bridge, tier.HandlerOf(Stub::kResumeSlowPath), bridge.slots());
  SaveBridge(thread, bridge);
  switch (site.kind) {
    case SiteKind::kPoll:
      return ServePoll(thread, bridge, frame);
    case SiteKind::kNew:
    case SiteKind::kNewArray:
    case SiteKind::kNewMultiArray:
      return Allocate(thread, bridge, frame);
    case SiteKind::kMonitorEnter:
      return EnterContendedMonitor(thread, bridge, frame);
    case SiteKind::kMonitorExit:
      ExitMonitor(thread, Expand(thread, bridge.result.bits));
      return Resume(bridge);
    case SiteKind::kThrow:
      thread.exception = Expand(thread, bridge.result.bits);
      return Resume(bridge);
    case SiteKind::kDeclinedLeaf: {
      auto& callee = thread.Metadata<Method>(site.subject);
      Slot* arguments = bridge.slots() + kBridgeSlots;
      PrepareBridge(bridge, bridge.resume, arguments + callee.argument_slots);
      return CallWithCare(thread, bridge, callee, arguments, nullptr);
    }
    default:
      GW_ASSERT(site.kind == SiteKind::kExit);
      if (IsGuess(site.reason())) tier.OnFailedGuess(thread, frame);
      return Interpret(thread, frame);
  }
}

void SlowPath(const Instruction* /*pc*/, Slot* bridge, JavaThread& thread) {
  return GoOn(ServeSlowPath(thread, BridgeAt(bridge)), thread);
}

// This frame stays in the interpreter, but the stack is made large enough for the next.
void RefuseEntry(const Instruction* heat, Slot* fp, JavaThread& thread, Slot* end) {
  VmStack& stack = thread.stack();
  if (end >= stack.java_limit() && HasMemory(thread, (end - fp) * sizeof(Slot)) &&
      stack.GrowJavaStack(end))
    thread.RequestReclaim();
  return interp::SkipHeat(heat, fp, thread);
}

}  // namespace

constinit const Transitions kTransitions = {CallInterpreted, CallSlowly, SlowPath, RefuseEntry};

void PrepareBridge(Bridge& bridge, interp::Handler resume, const Slot* callee) {
  bridge.code = &kBridgeCode.code;
  bridge.result_operand = interp::RegAt(SlotOfBridge(offsetof(Bridge, result)));
  bridge.callee_frame_operand = interp::RegAt(static_cast<int>(callee - bridge.slots()));
  bridge.resume = resume;
}

}  // namespace gangway::jit
