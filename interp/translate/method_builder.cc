// The part of MethodBuilder that lays out the frame, walks the blocks, and translates exception
// handlers, subroutines, and the entry to and the exit from a method.
#include "interp/translate/method_builder.h"

#include <algorithm>

#include "interp/translate/arguments.h"
#include "interp/translate/liveness.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/jdk/threads/lock_counting.h"
#include "runtime/options/options.h"
#include "runtime/vm/vm.h"

namespace gangway::interp {
namespace {

using classfile::Flow;
using classfile::SlotCount;

// These limits are far beyond what 64 KiB of bytecode needs, unless its subroutines or exception
// handlers multiply it.
constexpr size_t kMaxNodes = 400'000;
constexpr size_t kMaxWork = size_t{1} << 27;
constexpr size_t kMaxBytes = size_t{128} << 20;
constexpr size_t kWorkPerSizeCheck = 128;
constexpr int kMaxFrameSlots = 32'000;
static_assert(3 * kUncheckedFrameSlots + 256 + 16 <= VmStack::kSlackSlots);
// Slots between the locals and the operand stack. The first holds the object that a synchronized
// method has locked, and the second is Graph::mirror_register.
constexpr int kHiddenSlots = 2;
// Slots above the operand stack, for what swap, an appendix or CountHold puts there.
constexpr int kSpareSlots = 2;

Reg FirstArgumentOf(const Method& method) { return RegAt(-method.argument_slots); }

void EmitPrologue(Translation& translation, Reg mirror) {
  Graph& graph = translation.emitter.graph();
  Method& method = translation.root;
  graph.argument_slots = method.argument_slots;
  if (method.holder->shape.holder != 0) {
    graph.mirror_register = mirror;
    translation.emitter.Emit(Op::kLoadRoot, {}, mirror).Set(kRoot, method.holder->mirror);
  }
  if (LeafFunction leaf = LeafOf(method)) {
    Node& node =
        translation.emitter.Emit(Op::kTryLeaf, {}, kNoReg, kNoReg, FirstArgumentOf(method));
    node.Set(kLeafFunction, leaf);
    ListArguments(graph, node, method.descriptor(), !method.is_static());
  }
}

// Locks the receiver or the class, and gives the catch clause that unlocks it after an exception.
uint32_t EmitLock(Translation& translation, Method& method, StackValue receiver, Reg lock,
                  Origin origin) {
  Emitter& emitter = translation.emitter;
  if (method.is_static()) {
    emitter.Emit(Op::kLoadRoot, origin, lock).Set(kRoot, method.holder->mirror);
  } else {
    emitter.Copy(lock, receiver);
  }
  emitter.Emit(Op::kMonitorEnter, origin, kNoReg, lock);

  Graph& graph = emitter.graph();
  Label unlock = graph.NewLabel();
  Reg exception = lock + kHiddenSlots;
  emitter.set_cold(true);
  emitter.Place(unlock);
  emitter.Emit(Op::kCatch, origin, exception);
  emitter.Emit(Op::kMonitorExit, origin, kNoReg, lock);
  emitter.Emit(Op::kThrow, origin, kNoReg, exception);
  emitter.set_cold(false);
  graph.catches.push_back({method.holder, unlock, kNoCatch, 0});
  return static_cast<uint32_t>(graph.catches.size() - 1);
}

Op ReturnOf(BasicType type) {
  return type == BasicType::kVoid        ? Op::kReturnVoid
         : type == BasicType::kReference ? Op::kReturnRef
                                         : Op::kReturn;
}

}  // namespace

void ListArguments(Graph& graph, Node& node, std::string_view descriptor, bool has_receiver) {
  node.list.begin = static_cast<uint32_t>(graph.arguments.size());
  ForEachArgument(descriptor, has_receiver, [&](int slot, bool is_reference) {
    graph.arguments.push_back({node.operands.first_argument() + slot, is_reference});
    ++node.list.size;
  });
}

void BuildNative(Translation& translation) {
  Emitter& emitter = translation.emitter;
  Method& method = translation.root;
  constexpr Reg kLock = RegAt(kHeaderSlots);
  constexpr Reg kResult = kLock + kHiddenSlots;
  emitter.graph().scopes.push_back({&method, 0, 0});
  emitter.graph().frame_slots = SlotNumber(kResult) + 1;
  EmitPrologue(translation, kLock + 1);
  Origin origin;
  if (method.is_synchronized())
    origin.first_catch =
        EmitLock(translation, method, StackValue::In(FirstArgumentOf(method)), kLock, {});
  Node& call = emitter.Emit(Op::kNative, origin, kResult, kNoReg, FirstArgumentOf(method));
  call.is_unlinked = true;
  ListArguments(emitter.graph(), call, method.descriptor(), !method.is_static());
  if (method.is_synchronized()) emitter.Emit(Op::kMonitorExit, {}, kNoReg, kLock);
  emitter.Emit(ReturnOf(method.type), {}, kResult);
}

MethodBuilder::MethodBuilder(Translation& translation)
    : MethodBuilder(translation, translation.root, nullptr, FirstArgumentOf(translation.root),
                    nullptr) {
  for (int i = 0; i < method_.argument_slots; ++i) arguments_.push_back(StackValue::In(base_ + i));
  if (!method_.is_static() && !survey_.IsStored(0)) {
    arguments_[0].is_non_null = true;
    if (method_.holder->Is(classfile::kAccFinal)) arguments_[0].exact_class = method_.holder;
    graph_.fixed_receiver = base_;
  }
}

MethodBuilder::MethodBuilder(MethodBuilder& caller, Method& method, Reg base, Join& join)
    : MethodBuilder(caller.translation_, method, &caller, base, &join) {
  outer_catch_ = caller.Here().first_catch;
  std::span<StackValue> passed = caller.stack_.Top(method.argument_slots);
  for (int i = 0; i < method.argument_slots; ++i) {
    StackValue value = passed[i];
    // An argument is read from wherever the caller has it, unless this method overwrites either the
    // argument or that register.
    bool shares_stored = value.kind == StackValue::kRegister && value.reg >= base &&
                         survey_.IsStored(value.reg - base);
    arguments_.push_back(survey_.IsStored(i) || shares_stored ? emitter_.Copy(base + i, value)
                                                              : value);
  }
}

MethodBuilder::MethodBuilder(Translation& translation, Method& method, MethodBuilder* caller,
                             Reg base, Join* join)
    : translation_(translation),
      emitter_(translation.emitter),
      graph_(emitter_.graph()),
      method_(method),
      code_(method.bytecode()),
      pool_(method.holder->pool()),
      survey_(code_),
      caller_(caller),
      join_(join),
      base_(base),
      lock_(base + code_.max_locals() + HeaderSlots()),
      scope_(static_cast<uint16_t>(graph_.scopes.size())),
      stack_(emitter_, lock_ + HiddenSlots()) {
  graph_.scopes.push_back({&method, caller != nullptr ? caller->scope_ : uint16_t{0},
                           static_cast<uint16_t>(caller != nullptr ? caller->bci_ : 0)});
  // This is reckoned in ints, since a Reg cannot number the slots of a frame that Build refuses.
  const int stack_base = SlotNumber(base) + code_.max_locals() + HeaderSlots() + HiddenSlots();
  graph_.frame_slots = std::max(graph_.frame_slots, stack_base + code_.max_stack() + kSpareSlots);
}

// Only the outermost method has a header, which lies between its arguments and its other locals.
int MethodBuilder::HeaderSlots() const { return caller_ == nullptr ? kHeaderSlots : 0; }

int MethodBuilder::HiddenSlots() const {
  return caller_ == nullptr || method_.is_synchronized() ? kHiddenSlots : 0;
}

Reg MethodBuilder::LocalRegister(uint32_t index) const {
  return base_ + static_cast<int>(index) + (index >= method_.argument_slots ? HeaderSlots() : 0);
}

StackValue MethodBuilder::Local(uint32_t index) const {
  return index < arguments_.size() && !survey_.IsStored(index)
             ? arguments_[index]
             : StackValue::In(LocalRegister(index));
}

Origin MethodBuilder::Here() {
  if (!catches_) catches_ = FindCatches();
  return {*catches_, scope_, static_cast<uint16_t>(bci_)};
}

// Makes the chain of catch clauses for the current bytecode, and gives its first.
uint32_t MethodBuilder::FindCatches() {
  auto first = static_cast<uint32_t>(graph_.catches.size());
  uint32_t rest = body_catch_;
  graph_.work += code_.handler_count();
  for (size_t i = 0; i < code_.handler_count(); ++i) {
    classfile::ExceptionHandler handler = code_.handler(i);
    if (bci_ < handler.start || bci_ >= handler.end) continue;
    Label label = BlockAt({handler.handler, subroutine_, true}).label;
    graph_.catches.push_back({method_.holder, label,
                              static_cast<uint32_t>(graph_.catches.size() + 1),
                              handler.catch_type});
    if (handler.catch_type == 0) {
      rest = kNoCatch;
      break;
    }
  }
  if (first == graph_.catches.size()) return rest;
  graph_.catches.back().next = rest;
  return first;
}

Node& MethodBuilder::Emit(Op op, Reg a, Reg b, Reg c) {
  return emitter_.Emit(op, InfoOf(op).Is(kNeedsSite) ? Here() : OutsideOwnHandlers(), a, b, c);
}

void MethodBuilder::EmitCount() {
  // A method with subroutines is never translated again, since the copies of a loop could not be
  // told apart by their bytecode index.
  if (translation_.revision >= kLastRevision || survey_.has_subroutines()) return;
  if (!graph_.profiles) return Emit(Op::kCount).Set(kCountdown, kCountToOptimize);
  emitter_.Emit(Op::kHeat, OutsideOwnHandlers())
      .Set(kNextReport, translation_.thread.vm().options().compiler.threshold);
}

void MethodBuilder::Build() {
  if (graph_.frame_slots > kMaxFrameSlots) {
    translation_.refusal = "it has more than 32000 slots of locals and operands";
    return;
  }
  EmitPrologue(translation_, lock_ + 1);
  if (!translation_.optimizes()) EmitCount();
  BuildBlocks();
  if (graph_.frame_slots > kUncheckedFrameSlots) {
    Node check(Op::kCheckStack);
    check.operands.a = RegAt(graph_.frame_slots);
    graph_.nodes.insert(graph_.nodes.begin(), check);
  }
}

void MethodBuilder::BuildBlocks() {
  body_catch_ = outer_catch_;
  if (method_.is_synchronized()) {
    body_catch_ = EmitLock(translation_, method_, method_.is_static() ? StackValue() : Local(0),
                           lock_, OutsideOwnHandlers());
  }
  GoTo(0);
  if (is_reachable_) BuildFrom(0);
  while (!pending_.empty() && translation_.refusal.empty()) {
    BlockKey key = pending_.extract(pending_.begin()).value();
    Block& block = blocks_.at(key);
    GW_ASSERT(!block.is_placed);
    block.is_placed = true;
    emitter_.Place(block.label);
    stack_.Reset(block.stack);
    subroutine_ = key.subroutine;
    bci_ = next_bci_ = key.bci;
    is_reachable_ = true;
    if (key.is_handler) {
      Emit(Op::kCatch, stack_.PushResult());
      if (survey_.Is(key.bci, BytecodeSurvey::kJoin)) GoTo(key.bci);
    } else if (caller_ == nullptr && survey_.Is(key.bci, BytecodeSurvey::kLoopHead) &&
               !survey_.has_subroutines()) {
      graph_.loops.push_back({block.label, key.bci});
      if (!translation_.optimizes()) EmitCount();
    }
    if (is_reachable_) BuildFrom(key.bci);
  }
}

void MethodBuilder::BuildFrom(uint32_t bci) {
  catches_.reset();
  for (next_bci_ = bci; is_reachable_ && translation_.refusal.empty();) {
    bci_ = next_bci_;
    if (survey_.Is(bci_, BytecodeSurvey::kCatchChanges)) catches_.reset();
    Decoded bytecode = classfile::Decode(code_.code(), bci_);
    next_bci_ = bci_ + bytecode.length;
    Translate(bytecode);
    if (is_reachable_ && survey_.Is(next_bci_, BytecodeSurvey::kJoin)) GoTo(next_bci_);
    graph_.work += bytecode.length;
    if (graph_.work >= translation_.next_size_check) CheckSize();
  }
}

void MethodBuilder::CheckSize() {
  if (!translation_.refusal.empty()) return;
  translation_.next_size_check = graph_.work + kWorkPerSizeCheck;
  // A vector exists twice while it grows, and the optimiser copies the nodes once more.
  constexpr size_t kBytesPerBlock = sizeof(Block) + 128;
  constexpr size_t kBytesPerOpenSubroutine = 64;
  size_t bytes =
      3 * graph_.nodes.size() * sizeof(Node) +
      2 * (std::span(graph_.cases).size_bytes() + std::span(graph_.arguments).size_bytes() +
           std::span(graph_.catches).size_bytes()) +
      blocks_.size() * kBytesPerBlock + translation_.kept_stack_values * sizeof(StackValue) +
      open_subroutines_ * kBytesPerOpenSubroutine + Liveness::BytesFor(graph_);
  if (graph_.nodes.size() + graph_.catches.size() + blocks_.size() > kMaxNodes) {
    translation_.refusal = "its subroutines or exception handlers make it too large";
  } else if (graph_.work > kMaxWork || bytes > kMaxBytes) {
    translation_.refusal = "it is too complex to translate; split it into smaller methods";
  } else if (!translation_.scratch.Cover(bytes)) {
    translation_.refusal = kNoMemory;
  }
}

MethodBuilder::Block& MethodBuilder::BlockAt(BlockKey key) {
  auto [place, is_new] = blocks_.try_emplace(key);
  // One switch can make thousands of blocks.
  if (is_new && translation_.kept_stack_values != 0) CheckSize();
  if (is_new) {
    place->second.label = graph_.NewLabel();
    if (!key.is_handler && translation_.refusal.empty())
      place->second.stack = stack_.EntriesAtHome();
    translation_.kept_stack_values += place->second.stack.size();
    pending_.insert(key);
  }
  return place->second;
}

Label MethodBuilder::LabelOf(uint32_t bci) { return BlockAt({bci, subroutine_, false}).label; }

// Whether to go on translating at `target` without starting a block, which keeps all that is known
// about the values. That is done if the code there only returns, or if nothing else is likely to
// get there. If something does after all, it gets a copy of its own.
bool MethodBuilder::CanContinueAt(uint32_t target) const {
  if (survey_.Is(target, BytecodeSurvey::kLoopHead)) return false;
  if (classfile::kBytecodeInfo[code_.code()[target]].flow == Flow::kReturn) return true;
  return !blocks_.contains({target, subroutine_, false}) &&
         (pending_.empty() || pending_.begin()->bci > target);
}

void MethodBuilder::GoTo(uint32_t target) {
  if (CanContinueAt(target)) {
    if (target != next_bci_) catches_.reset();
    next_bci_ = target;
    return;
  }
  stack_.SendHome();
  Label label = LabelOf(target);
  emitter_.Emit(Op::kJump, OutsideOwnHandlers()).label = label;
  is_reachable_ = false;
}

// No return address is ever made at run time. The subroutine must store it straight into a local,
// from where no bytecode can load it, so a verified ret finds the one that was last stored there.
void MethodBuilder::CallSubroutine(const Decoded& jsr) {
  ReturnAddresses open = OpenSubroutines();
  Decoded first = classfile::Decode(code_.code(), jsr.target);
  if (first.op == Bytecode::kAstore) open[first.index] = next_bci_;
  if (first.op != Bytecode::kAstore && first.op != Bytecode::kPop) {
    translation_.refusal = "a subroutine does not begin by storing or dropping its return address";
  }
  JumpWith(open, jsr.target + first.length);
}

void MethodBuilder::ReturnFromSubroutine(uint32_t local) {
  ReturnAddresses open = OpenSubroutines();
  auto left = open.extract(static_cast<uint16_t>(local));
  if (left.empty()) translation_.refusal = "a ret belongs to no subroutine";
  JumpWith(open, left.empty() ? 0 : left.mapped());
}

MethodBuilder::ReturnAddresses MethodBuilder::OpenSubroutines() const {
  return subroutine_ == 0 ? ReturnAddresses() : *subroutines_[subroutine_ - 1];
}

void MethodBuilder::JumpWith(const ReturnAddresses& open, uint32_t target) {
  auto [known, is_new] = subroutine_numbers_.try_emplace(open, subroutines_.size() + 1);
  if (is_new) {
    subroutines_.push_back(&known->first);
    open_subroutines_ += open.size();
  }
  graph_.work += open.size();
  if (open_subroutines_ > kMaxNodes) translation_.refusal = "its subroutines nest in too many ways";
  subroutine_ = open.empty() ? 0 : known->second;
  stack_.SendHome();
  emitter_.Emit(Op::kJump, OutsideOwnHandlers()).label = LabelOf(target);
  is_reachable_ = false;
}

// In a method that takes or releases a lock of java.util.concurrent, this precedes each return.
void MethodBuilder::EmitCountHold(BasicType result_type) {
  const HoldEffect effect = HoldEffectOf(method_);
  if (effect == HoldEffect::kNone) return;
  const bool has_result = result_type != BasicType::kVoid;
  const Reg argument = stack_.top();
  const Reg result = argument + 1;
  static_assert(kSpareSlots >= 2);
  emitter_.Copy(argument, method_.argument_slots > 1 ? Local(1) : StackValue::Of(0));
  emitter_.Copy(result, has_result ? stack_.Top(SlotCount(result_type))[0] : StackValue::Of(0));
  Emit(Op::kCountHold, argument, result).Set(kHoldEffect, effect);
}

void MethodBuilder::Return(BasicType type) {
  is_reachable_ = false;
  EmitCountHold(type);
  // A result that is narrower than an int must be cut to its type. Trusted code is known to have
  // done that already.
  bool narrows = !method_.holder->Has(Class::kTrusted) && type != BasicType::kVoid &&
                 !stack_.Top(SlotCount(type))[0].is_boolean;
  if (narrows && type == BasicType::kByte) Unary(Op::kIToByte, 1, 1);
  if (narrows && type == BasicType::kChar) Unary(Op::kIToChar, 1, 1);
  if (narrows && type == BasicType::kShort) Unary(Op::kIToShort, 1, 1);
  bool masks = narrows && type == BasicType::kBoolean;
  if (masks && (caller_ != nullptr || stack_.Top(1)[0].is_constant())) {
    stack_.Push(StackValue::Of(1));
    Binary(Op::kAndI, 1, 1);
    masks = false;
  }
  StackValue value = type == BasicType::kVoid ? StackValue() : stack_.Pop(SlotCount(type));
  value.is_boolean |= type == BasicType::kBoolean;
  if (method_.is_synchronized())
    emitter_.Emit(Op::kMonitorExit, OutsideOwnHandlers(), kNoReg, lock_);
  if (caller_ != nullptr) {
    ReturnToCaller(value, type);
  } else if (value.is_constant() && value.bits <= UINT32_MAX) {
    Emit(Op::kReturnK).Set(kConstant32, static_cast<int32_t>(value.bits));
  } else {
    if (value.is_constant()) value = emitter_.Copy(stack_.top(), value);
    Emit(masks ? Op::kReturnBoolean : ReturnOf(type), value.reg);
  }
}

// Returns from an inlined method. The result goes to the first argument's register, as that of a
// call does, unless this is the only return and the value is a constant or in a register of the
// caller's.
void MethodBuilder::ReturnToCaller(StackValue value, BasicType type) {
  bool is_sole = !join_->is_used && pending_.empty();
  bool is_own = value.kind == StackValue::kRegister && value.reg >= base_;
  if (type != BasicType::kVoid && (is_own || !is_sole)) {
    if (is_own && emitter_.Redirect(value.reg, base_)) {
      value.reg = base_;
    } else if (value.IsIn(base_) && !is_sole) {
      Emit(Op::kMove, base_, base_);  // Gives this path a definition to redirect.
    } else {
      value = emitter_.Copy(base_, value);
    }
  }
  if (is_sole) {
    sole_result_ = value;
    return;
  }
  const Emitter::Definitions& definitions = emitter_.definitions();
  if (type != BasicType::kVoid)
    join_->definitions.insert(join_->definitions.end(), definitions.begin(), definitions.end());
  join_->is_used = true;
  join_->is_boolean &= value.is_boolean;
  emitter_.Emit(Op::kJump, OutsideOwnHandlers()).label = join_->label;
}

}  // namespace gangway::interp
