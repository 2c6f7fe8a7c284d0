#include <algorithm>

#include "interp/translate/arguments.h"
#include "interp/translate/method_builder.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/thread/stop/newest_frames.h"

namespace gangway::interp {
namespace {

using classfile::SlotCount;

// In bytes of bytecode. A trivial method is smaller than the call of it.
constexpr size_t kTrivialMethod = 12;
constexpr size_t kSmallMethod = 100;
constexpr size_t kInlinedPerMethod = 1600;
constexpr int kMaxInlineDepth = 7;
constexpr int kMaxInlinedFrameSlots = 100;

// Library methods that are one instruction. kMove stands for none at all.
struct Intrinsic {
  std::string_view type;
  std::string_view name;
  std::string_view descriptor;
  Op op;
};

constexpr Intrinsic kIntrinsics[] = {
    {"java/lang/Math", "min", "(II)I", Op::kMinI},
    {"java/lang/Math", "max", "(II)I", Op::kMaxI},
    {"java/lang/Math", "min", "(JJ)J", Op::kMinL},
    {"java/lang/Math", "max", "(JJ)J", Op::kMaxL},
    {"java/lang/Math", "sqrt", "(D)D", Op::kSqrtD},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", Op::kMove},
    {"java/lang/Float", "intBitsToFloat", "(I)F", Op::kMove},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", Op::kMove},
    {"java/lang/Double", "longBitsToDouble", "(J)D", Op::kMove},
    {"java/lang/ref/Reference", "reachabilityFence", "(Ljava/lang/Object;)V", Op::kKeepAlive},
};

}  // namespace

void MethodBuilder::Call(const Decoded& bytecode) {
  CallShape shape{.descriptor = pool_.Member(bytecode.index).descriptor};
  shape.has_receiver = HasReceiver(bytecode.op);
  shape.slots = ArgumentSlots(shape.descriptor, shape.has_receiver);
  shape.result = classfile::TypeOf(classfile::ReturnDescriptor(shape.descriptor)[0]);
  if (!translation_.optimizes()) return EmitCall(shape, {});

  std::optional<Binding> binding = TryBind(bytecode);
  graph_.work += translation_.root.code->sites.size() * translation_.generation;
  CallProfile profile = ProfileOfCall(translation_.thread, translation_.root, method_, bci_);
  if (binding && (binding->op == Op::kCallVirtual || binding->op == Op::kCallInterface)) {
    Class* receiver = stack_.Top(shape.slots)[0].exact_class;
    Method* target =
        receiver != nullptr ? FindSelectedMethod(*receiver, *binding->method) : nullptr;
    if (target != nullptr && !target->is_abstract()) {
      binding = BindDirectCall(translation_.thread, *target, true);
    } else if (CallGuarded(shape, *binding, profile)) {
      return;
    }
  }
  if (binding && binding->op <= Op::kCallLeafChecked) {
    if (CallDirectly(shape, *binding->method, profile.has_run)) return;
    if (shape.has_receiver && stack_.Top(shape.slots)[0].is_non_null)
      binding = BindDirectCall(translation_.thread, *binding->method, false);
  }
  if (profile.has_run) return EmitCall(shape, binding);
  // Should this path turn out to be busy, the next translation will know it.
  if (!LeadsToThrow()) EmitCount();
  EmitCall(shape, {});
}

void MethodBuilder::EmitCall(const CallShape& shape, std::optional<Binding> binding) {
  if (binding && NeedsCode(binding->op)) {
    const Code* code = binding->method->code;
    binding->immediates.wide = std::bit_cast<uint64_t>(code);
    if (code == nullptr) {
      binding.reset();
    } else if (binding->op == Op::kCall && code->sites[0].op == Op::kNative) {
      binding->op = Op::kCallNative;
    }
  }
  stack_.Settle(shape.slots);
  int frame = stack_.top() + (binding ? binding->frame_shift : 0);
  stack_.Drop(shape.slots);
  int first = stack_.PushResult(SlotCount(shape.result));
  ListArguments(graph_, EmitBound(binding, Op::kCall, first, frame, first), shape.descriptor,
                shape.has_receiver);
  if (shape.result == BasicType::kBoolean) stack_.Top(1)[0].is_boolean = true;
  // A void call writes no register that a later store could take over.
  if (shape.result == BasicType::kVoid) emitter_.ForgetDefinitions();
}

bool MethodBuilder::CallDirectly(const CallShape& shape, Method& target, bool has_run) {
  if (EmitIntrinsic(target)) return true;
  if (!IsWorthInlining(target, has_run)) return false;
  if (!target.is_static()) CheckReceiver(shape);
  Join join{graph_.NewLabel()};
  FinishJoin(shape, join, Inline(shape, target, join));
  return true;
}

// Tests for the one method that the site has called so far, and inlines that.
bool MethodBuilder::CallGuarded(const CallShape& shape, const Binding& binding,
                                const CallProfile& profile) {
  Method* target = profile.target;
  if (target == nullptr || profile.has_many_targets ||
      !profile.receiver->Outlives(*translation_.root.holder))
    return false;
  if (profile.has_many_receivers && binding.op == Op::kCallInterface) return false;
  bool is_leaf = target->leaf != 0;
  Operand& receiver = stack_.Top(shape.slots)[0];
  if (receiver.is_constant() || (!is_leaf && !IsWorthInlining(*target, true))) return false;

  Label otherwise = graph_.NewLabel();
  Node& guard =
      Emit(profile.has_many_receivers ? Op::kIfNotSelects : Op::kIfNotClass, receiver.reg);
  guard.label = otherwise;
  guard.operands.k = static_cast<int32_t>(
      profile.has_many_receivers ? translation_.thread.OffsetOf(target) : profile.receiver->id);
  guard.operands.l = binding.method->dispatch_index;

  Join join{.label = graph_.NewLabel(), .is_used = true};
  OperandStack::Entries before = stack_.entries();
  auto call_and_join = [&](const std::optional<Binding>& call) {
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
  call_and_join(binding);
  emitter_.set_cold(false);

  Operand& known = stack_.Top(shape.slots)[0];
  known.is_non_null = true;
  if (!profile.has_many_receivers) known.exact_class = profile.receiver;
  if (is_leaf) {
    call_and_join(BindDirectCall(translation_.thread, *target, false));
  } else {
    Inline(shape, *target, join);
  }
  FinishJoin(shape, join, {});
  return true;
}

bool MethodBuilder::EmitIntrinsic(const Method& target) {
  if (!target.is_static() || target.holder->loader->kind != LoaderData::Kind::kBoot) return false;
  const Intrinsic* intrinsic = std::ranges::find_if(kIntrinsics, [&](const Intrinsic& each) {
    return each.name == target.name() && each.descriptor == target.descriptor() &&
           each.type == target.holder->name();
  });
  if (intrinsic == std::end(kIntrinsics)) return false;
  int slots = SlotCount(target.type);
  if (intrinsic->op == Op::kKeepAlive) {
    Emit(Op::kKeepAlive, stack_.PopRegister());
  } else if (target.argument_slots > slots) {
    Binary(intrinsic->op, slots, slots);
  } else if (intrinsic->op != Op::kMove) {
    Unary(intrinsic->op, slots, slots);
  }
  return true;
}

bool MethodBuilder::IsWorthInlining(const Method& target, bool has_run) const {
  if (!target.has_bytecode() || target.leaf != 0 ||
      target.holder->state.load() == Class::State::kLoaded)
    return false;
  // A frame keeps only its outermost method's class loaded.
  if (!target.holder->Outlives(*translation_.root.holder)) return false;
  int depth = 0;
  int recursions = 0;
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    ++depth;
    if (&builder->method_ == &target) ++recursions;
  }
  classfile::CodeAttribute code = target.bytecode();
  if (depth > 2 * kMaxInlineDepth || recursions > 1 ||
      stack_.top() + code.max_locals() + code.max_stack() > kMaxInlinedFrameSlots) {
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

// A loop's poll reaches no handler of its own frame, and a stop must run the library's. So a loop
// that such a handler covers keeps a frame to itself.
bool MethodBuilder::IsUnderLibraryHandler() const {
  for (const MethodBuilder* builder = this; builder != nullptr; builder = builder->caller_) {
    if (IsLibraryCode(builder->method_) && IsHandled(builder->method_, builder->bci_)) return true;
  }
  return false;
}

void MethodBuilder::CheckReceiver(const CallShape& shape) {
  Operand& receiver = stack_.Top(shape.slots)[0];
  if (receiver.is_non_null) return;
  if (receiver.is_constant()) receiver = emitter_.Copy(stack_.top() - shape.slots, receiver);
  Emit(Op::kNullCheck, 0, receiver.reg);
  receiver.is_non_null = true;
}

// Returns the result, if the callee has just one return and that comes last.
std::optional<Operand> MethodBuilder::Inline(const CallShape& shape, Method& target, Join& join) {
  translation_.inlined_bytes += target.bytecode().code().size();
  MethodBuilder callee(*this, target, stack_.top() - shape.slots, join);
  callee.BuildBlocks();
  return callee.sole_result_;
}

void MethodBuilder::FinishJoin(const CallShape& shape, Join& join, std::optional<Operand> result) {
  stack_.Drop(shape.slots);
  is_reachable_ = result || join.is_used;
  if (join.is_used) {
    emitter_.Place(join.label);
    emitter_.set_definitions(std::move(join.definitions));
    result = Operand::In(stack_.top());
    result->is_boolean = join.is_boolean;
  }
  if (result) stack_.Push(*result, SlotCount(shape.result));
}

// Whether the code runs straight from here into an athrow, and so is building an exception.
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
