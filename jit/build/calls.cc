// The part of Builder that finds the targets of calls, and decides which to inline.

#include "interp/translate/bytecode_survey.h"
#include "jit/build/builder.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/link/resolve/dispatch.h"

namespace gangway::jit {
namespace {

// The most bytes of bytecode that are inlined: anywhere, at a call that is not rare, and at a hot
// one.
constexpr size_t kTrivialMethod = 16;
constexpr size_t kSmallMethod = 40;
constexpr size_t kHotMethod = 330;
// Once a graph has this many nodes, only trivial methods are inlined, up to twice as many.
constexpr uint32_t kLargeGraph = 1600;
constexpr int kDeepestInlining = 12;
// The most that the interpreter's frames may take after an exit. They are reserved on the stack.
constexpr int kMostInlinedSlots = 400;
// A class of receiver gets a test of its own if it has this share of the calls.
constexpr float kLeastShare = 0.15F;

bool HasSubroutines(const Method& method) {
  return method.holder->major_version < classfile::kJava7 &&
         interp::BytecodeSurvey(method.bytecode()).has_subroutines();
}

}  // namespace

void Builder::Call(const interp::Node& call, const interp::Linkage& linkage) {
  List<Node*> arguments;
  for (const interp::Argument& each : source_.graph().ArgumentsOf(call)) {
    arguments.Add(zone_, Read(each.reg));
    if (each.is_reference != (arguments.back()->type == Type::kRef))
      zone_.GiveUp("its types are unclear");
  }
  if (linkage.info().registers[2].is_read()) RequireNonNull(arguments[0]);
  if (!is_reached_) return;

  auto load = [&](Type type, Node* object, auto field) {
    const Address address{static_cast<int32_t>(OffsetOf(job_.thread, field)),
                          type == Type::kRef ? Storage::kRef : Storage::k32};
    return Add(NewLoad(type, address, object));
  };
  switch (linkage.op) {
    case Op::kCallVirtual:
    case Op::kCallInterface:
      return CallDispatched(*linkage.method, arguments);
    case Op::kCallWithAppendix:
      // Until the interpreter has linked it, the instruction has no room for the appendix.
      if (!source_.IsLinked(index_)) return Exit(Reason::kNeverRun);
      arguments.Add(zone_, RootAt(linkage.Get(interp::kAppendix)));
      return CallKnown(*linkage.method, arguments);
    case Op::kCallHandle: {
      if (!source_.IsLinked(index_)) return Exit(Reason::kNeverRun);
      Node* form = load(Type::kRef, arguments[0], jdk::kMethodHandleForm);
      Node* member = load(Type::kRef, form, jdk::kLambdaFormEntry);
      arguments.Add(zone_, load(Type::kInt, member, jdk::kMemberNameTarget));
      return EmitCall(Dispatch::kComputed, nullptr, arguments);
    }
    case Op::kCallMember:
    case Op::kCallVirtualMember:
      if (!source_.IsLinked(index_)) return Exit(Reason::kNeverRun);
      arguments.back() = load(Type::kInt, arguments.back(), jdk::kMemberNameTarget);
      return EmitCall(
          linkage.op == Op::kCallMember ? Dispatch::kComputed : Dispatch::kComputedVirtual, nullptr,
          arguments);
    default:
      return CallKnown(*linkage.method, arguments);
  }
}

void Builder::CallDispatched(Method& resolved, Arguments arguments) {
  if (Method* target = FindOnlyTarget(resolved, simplifier_.FactsOf(arguments[0])))
    return CallKnown(*target, arguments);
  if (CallProfiledReceivers(arguments)) return;
  EmitCall(resolved.holder->is_interface() ? Dispatch::kInterface : Dispatch::kVirtual, &resolved,
           arguments);
}

// The method that the call must run, for all classes that are loaded. Null if there are several.
Method* Builder::FindOnlyTarget(Method& resolved, const Facts& receiver) {
  Class& holder = *resolved.holder;
  const bool is_known = receiver.type != nullptr && !receiver.type->is_interface() &&
                        receiver.type->IsSubtypeOf(holder);
  if (holder.is_interface() && !(is_known && receiver.is_exact)) return nullptr;
  Method* target = is_known ? FindSelectedMethod(*receiver.type, resolved) : &resolved;
  if (target == nullptr || target->is_abstract()) return nullptr;
  if ((is_known && receiver.is_exact) || IsFinal(*target)) return target;
  if (target->is_overridden || !job_.options.Runs(Pass::kSpeculate)) return nullptr;
  zone_.Spend(graph_.assumed_final.size());
  if (std::ranges::count(graph_.assumed_final, target) == 0)
    graph_.assumed_final.Add(zone_, target);
  return target;
}

// Tests for the classes that the call has met. False if other receivers still need a call.
bool Builder::CallProfiledReceivers(Arguments arguments) {
  if (!job_.options.Runs(Pass::kSpeculate)) return false;
  const Receivers receivers = source_.ReceiversAt(job_.thread, index_);
  const bool is_complete = !receivers.has_others && MayGuess(Reason::kOtherReceiver);
  float rest = 1;
  for (const Receivers::Receiver& each : receivers.known()) {
    const bool is_last = is_complete && &each == &receivers.known().back();
    const bool gains = each.target->leaf != 0 || IsWorthInlining(*each.target) || each.share > 0.9F;
    if (!is_last && (each.share < kLeastShare || !gains)) return false;

    Condition matches{Test::kClassIs, false, arguments[0], graph_.Null(), each.type};
    const std::optional<bool> is_sure = simplifier_.Decide(matches);
    if (is_sure == false) continue;
    if (is_last || is_sure) {
      Require(matches, Reason::kOtherReceiver);
      CallKnown(*each.target, arguments);
      return true;
    }
    Block* otherwise = Fork(matches, std::min(each.share / rest, 0.999F));
    CallKnown(*each.target, arguments);
    Enter(otherwise);
    rest = std::max(rest - each.share, 0.001F);
  }
  return false;
}

void Builder::CallKnown(Method& target, Arguments arguments) {
  if (job_.options.Runs(Pass::kIntrinsics) && ReplaceCall(target, arguments)) return;
  if (target.leaf == 0 && IsWorthInlining(target) && Inline(target, arguments)) return;
  EmitCall(Dispatch::kDirect, &target, arguments);
}

void Builder::EmitCall(Dispatch dispatch, Method* callee, Arguments arguments) {
  const LeafFunction leaf = dispatch == Dispatch::kDirect ? LeafOf(*callee) : nullptr;
  Node* call = graph_.NewNode(leaf != nullptr ? Kind::kCallLeaf : Kind::kCall,
                              TypeOf(source_.At(index_).type), arguments);
  call->dispatch = dispatch;
  call->callee = callee;
  call->number = std::bit_cast<int64_t>(leaf);
  call->leaves_heap_alone = leaf != nullptr && LeavesHeapAlone(*callee);
  // A computed call may be of a static method, or of one whose receiver must not be null.
  const bool may_lack_receiver =
      callee == nullptr && arguments.size() > 1 && arguments[0]->type == Type::kRef;
  call->tests_non_null = !may_lack_receiver || simplifier_.FactsOf(arguments[0]).is_non_null;
  FinishCall(AddWithState(call, StateDuringCall()));
}

bool Builder::IsWorthInlining(const Method& target) const {
  if (!target.has_bytecode() || !job_.options.Runs(Pass::kInline)) return false;
  int depth = 0;
  int recursions = 0;
  for (const Builder* each = this; each != nullptr; each = each->caller_, ++depth)
    recursions += &each->source_.method() == &target ? 1 : 0;
  if (depth > kDeepestInlining || recursions > 1 || graph_.node_count() > 2 * kLargeGraph)
    return false;

  const float heat = block()->frequency / construction_.hot_frequency;
  const size_t most = graph_.node_count() > kLargeGraph || heat < 0.05F ? kTrivialMethod
                      : heat < 1 || recursions != 0                     ? kSmallMethod
                                                                        : kHotMethod;
  return target.bytecode().code().size() <= most;
}

bool Builder::Inline(Method& target, Arguments arguments) {
  // A class is verified before it is initialised. And a frame keeps only the class of its outermost
  // method from being unloaded.
  const Class::State state = target.holder->state;
  if ((state != Class::State::kInitializing && state != Class::State::kInitialized) ||
      !target.holder->Outlives(*graph_.method->holder) || HasSubroutines(target)) {
    return false;
  }
  const Source* source = construction_.sources.Of(target);
  if (source == nullptr ||
      frame_start_ + source_.code().frame_slots + source->code().frame_slots > kMostInlinedSlots)
    return false;
  Nest();
  Builder(construction_, *source, this).BuildBody(arguments);
  --construction_.nesting;
  is_reached_ = false;
  return true;
}

// A call may end in several ways, so each leaves the registers as they were.
void Builder::FinishCall(Node* result) {
  if (!is_reached_) return;
  const interp::Node& call = source_.At(index_);
  if (call.type == BasicType::kVoid) return GoTo(index_ + 1);
  if (result == nullptr || result->type != TypeOf(call.type)) zone_.GiveUp("its types are unclear");
  Node* before = std::exchange(Register(call.operands.a), result);
  GoTo(index_ + 1);
  Register(call.operands.a) = before;
}

}  // namespace gangway::jit
