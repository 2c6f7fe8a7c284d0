// The part of MethodBuilder that translates calls, and decides which to inline.
//
// A virtual or interface call is inlined behind a guard if the profile shows only one target. When
// the guard fails, the ordinary call is made, so no later class can make the code wrong.
#include <algorithm>

#include "interp/translate/arguments.h"
#include "interp/translate/method_builder.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/thread/stop/newest_frames.h"

namespace gangway::interp {
namespace {

using classfile::SlotCount;

// The limits of inlining. The first three are in bytes of bytecode. A trivial method takes less to
// run than a call of it does, so it is inlined even where the call has never run, and has twice the
// budget and depth.
constexpr size_t kTrivialMethod = 12;
constexpr size_t kSmallMethod = 100;
constexpr size_t kInlinedPerMethod = 1600;
constexpr int kMaxInlineDepth = 7;
constexpr int kMaxInlinedFrameSlots = 100;

}  // namespace

void MethodBuilder::Call(const Decoded& bytecode) {
  CallShape shape{.descriptor = pool_.Member(bytecode.index).descriptor};
  shape.has_receiver = HasReceiver(bytecode.op);
  shape.slots = ArgumentSlots(shape.descriptor, shape.has_receiver);
  shape.result = classfile::TypeOf(classfile::ReturnDescriptor(shape.descriptor)[0]);
  if (!translation_.optimizes()) return EmitCall(shape, {});

  std::optional<Linkage> linkage = TryLink(bytecode);
  graph_.work += translation_.root.code->sites.size() * translation_.revision;
  CallProfile profile = ProfileOfCall(translation_.thread, translation_.root, method_, bci_);
  if (linkage && linkage->info().Has(kInlineCache)) {
    Class* receiver = stack_.Top(shape.slots)[0].exact_class;
    Method* target =
        receiver != nullptr ? FindSelectedMethod(*receiver, *linkage->method) : nullptr;
    if (target != nullptr && !target->is_abstract()) {
      linkage = LinkDirectCall(translation_.thread, *target, true);
    } else if (CallGuarded(shape, *linkage, profile)) {
      return;
    }
  }
  if (linkage && linkage->info().Is(kDirect)) {
    if (CallDirectly(shape, *linkage->method, profile.has_run)) return;
    if (shape.has_receiver && stack_.Top(shape.slots)[0].is_non_null)
      linkage = LinkDirectCall(translation_.thread, *linkage->method, false);
  }
  if (profile.has_run) return EmitCall(shape, linkage);
  // The call has never run. If it turns out to be busy, this counter brings another translation.
  if (!LeadsToThrow()) EmitCount();
  EmitCall(shape, {});
}

// Emits a real call, which is left unlinked if there is no linkage or the callee has no code yet.
void MethodBuilder::EmitCall(const CallShape& shape, std::optional<Linkage> linkage) {
  if (linkage && NeedsCalleeCode(linkage->op)) {
    const Code* code = linkage->method->code;
    if (code == nullptr) {
      linkage.reset();
    } else {
      linkage->Set(kCalleeCode, translation_.thread.OffsetOf(code));
      if (linkage->op == Op::kCall && code->sites[0].op == Op::kNative)
        linkage->op = Op::kCallNative;
    }
  }
  stack_.SendHome(shape.slots);
  Reg frame = stack_.top() + (linkage ? linkage->frame_shift : 0);
  stack_.Drop(shape.slots);
  Reg first = stack_.PushResult(SlotCount(shape.result));
  Node& call = EmitLinked(linkage, Op::kCall, first, frame, first);
  call.type = shape.result;
  ListArguments(graph_, call, shape.descriptor, shape.has_receiver);
  if (shape.result == BasicType::kBoolean) stack_.Top(1)[0].is_boolean = true;
  // A void call has no result, so a following store must not redirect it.
  if (shape.result == BasicType::kVoid) emitter_.ForgetDefinitions();
}

// Replaces a call of a known method by an instruction, or inlines it. False if it does neither.
bool MethodBuilder::CallDirectly(const CallShape& shape, Method& target, bool has_run) {
  if (EmitAsInstruction(target)) return true;
  if (!IsWorthInlining(target, has_run)) return false;
  if (!target.is_static()) CheckReceiver(shape);
  Join join{graph_.NewLabel()};
  FinishJoin(shape, join, Inline(shape, target, join));
  return true;
}

// If the call has reached only one method so far, emits a test for that method, and inlines it or
// calls its leaf. False if it has emitted nothing.
bool MethodBuilder::CallGuarded(const CallShape& shape, const Linkage& linkage,
                                const CallProfile& profile) {
  Method* target = profile.target;
  if (target == nullptr || profile.has_many_targets ||
      !profile.receiver->Outlives(*translation_.root.holder))
    return false;
  if (profile.has_many_receivers && linkage.op == Op::kCallInterface) return false;
  bool is_leaf = target->leaf != 0;
  StackValue& receiver = stack_.Top(shape.slots)[0];
  if (receiver.is_constant() || (!is_leaf && !IsWorthInlining(*target, true))) return false;

  Label otherwise = graph_.NewLabel();
  Node& guard =
      Emit(profile.has_many_receivers ? Op::kIfNotSelects : Op::kIfNotClass, receiver.reg);
  guard.label = otherwise;
  if (profile.has_many_receivers) {
    guard.Set(kExpectedMethod, translation_.thread.OffsetOf(target));
    guard.Set(kVtableIndex, linkage.method->dispatch_index);
  } else {
    guard.Set(kExpectedClass, profile.receiver->id);
  }

  Join join{.label = graph_.NewLabel(), .is_used = true};
  OperandStack::Entries before = stack_.entries();
  auto call_and_join = [&](const std::optional<Linkage>& call) {
    EmitCall(shape, call);
    join.definitions.insert(join.definitions.end(), emitter_.definitions().begin(),
                            emitter_.definitions().end());
    join.is_boolean &= shape.result == BasicType::kBoolean;
    Emit(Op::kJump).label = join.label;
    stack_.Reset(before);
  };
  emitter_.set_cold(true);
  emitter_.Place(otherwise);
  EmitCount();
  call_and_join(linkage);
  emitter_.set_cold(false);

  StackValue& known = stack_.Top(shape.slots)[0];
  known.is_non_null = true;
  if (!profile.has_many_receivers) known.exact_class = profile.receiver;
  if (is_leaf) {
    call_and_join(LinkDirectCall(translation_.thread, *target, false));
  } else {
    Inline(shape, *target, join);
  }
  FinishJoin(shape, join, {});
  return true;
}

bool MethodBuilder::EmitAsInstruction(const Method& target) {
  const Op op = OpInPlaceOf(target);
  if (op == Op::kNone) return false;
  int slots = SlotCount(target.type);
  if (op == Op::kKeepAlive) {
    Emit(Op::kKeepAlive, stack_.PopRegister());
  } else if (target.argument_slots > slots) {
    Binary(op, slots, slots);
  } else if (op != Op::kNop) {
    Unary(op, slots, slots);
  }
  return true;
}

bool MethodBuilder::IsWorthInlining(const Method& target, bool has_run) const {
  if (!target.has_bytecode() || target.leaf != 0 ||
      target.holder->state.load() == Class::State::kLoaded)
    return false;
  // A frame keeps only the class of its outermost method from being unloaded.
  if (!target.holder->Outlives(*translation_.root.holder)) return false;
  int depth = 0;
  int recursions = 0;
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    ++depth;
    if (&builder->method_ == &target) ++recursions;
  }
  classfile::CodeAttribute code = target.bytecode();
  if (depth > 2 * kMaxInlineDepth || recursions > 1 ||
      SlotNumber(stack_.top()) + code.max_locals() + code.max_stack() > kMaxInlinedFrameSlots) {
    return false;
  }
  size_t size = code.code().size();
  bool is_trivial = size <= kTrivialMethod && (has_run || !LeadsToThrow());
  bool is_small = has_run && size <= kSmallMethod && depth <= kMaxInlineDepth;
  if (translation_.inlined_bytes + size > (is_trivial ? 2 : 1) * kInlinedPerMethod) return false;
  if (!is_trivial && !is_small) return false;
  const BytecodeSurvey survey(code);
  return !survey.has_subroutines() && !(survey.has_loops() && IsUnderLibraryHandler());
}

// A thread that is stopped at a loop's poll runs no exception handler of that frame, and yet a
// timeout or a cancellation must run the library's handlers. So a method with a loop is not inlined
// where one of those covers the call.
bool MethodBuilder::IsUnderLibraryHandler() const {
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    if (IsLibraryCode(builder->method_) && IsHandled(builder->method_, builder->bci_)) return true;
  }
  return false;
}

void MethodBuilder::CheckReceiver(const CallShape& shape) {
  StackValue& receiver = stack_.Top(shape.slots)[0];
  if (receiver.is_non_null) return;
  if (receiver.is_constant()) receiver = emitter_.Copy(stack_.top() - shape.slots, receiver);
  Emit(Op::kNullCheck, kNoReg, receiver.reg);
  receiver.is_non_null = true;
}

// Gives the result if the callee has only one return, and that comes last. Otherwise the callee's
// returns jump to `join`.
std::optional<StackValue> MethodBuilder::Inline(const CallShape& shape, Method& target,
                                                Join& join) {
  translation_.inlined_bytes += target.bytecode().code().size();
  MethodBuilder callee(*this, target, stack_.top() - shape.slots, join);
  callee.BuildBlocks();
  return callee.sole_result_;
}

// Goes on after an inlined call, with its result in place of its arguments.
void MethodBuilder::FinishJoin(const CallShape& shape, Join& join,
                               std::optional<StackValue> result) {
  stack_.Drop(shape.slots);
  is_reachable_ = result || join.is_used;
  if (join.is_used) {
    emitter_.Place(join.label);
    emitter_.set_definitions(std::move(join.definitions));
    result = StackValue::In(stack_.top());
    result->is_boolean = join.is_boolean;
  }
  if (result) stack_.Push(*result, SlotCount(shape.result));
}

// Whether the code runs straight from here into an athrow, and so is probably building an
// exception.
bool MethodBuilder::LeadsToThrow() const {
  for (uint32_t bci = bci_;;) {
    Decoded bytecode = classfile::Decode(code_.code(), bci);
    classfile::Flow flow = classfile::InfoOf(bytecode.op).flow;
    if (flow != classfile::Flow::kNext) return flow == classfile::Flow::kThrow;
    bci += bytecode.length;
    constexpr uint32_t kHorizon = 100;
    if (bci > bci_ + kHorizon) return false;
  }
}

}  // namespace gangway::interp
