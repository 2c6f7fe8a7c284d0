// The part of Builder that follows the flow of control, and records the interpreter's state.

#include "jit/build/build.h"
#include "jit/build/builder.h"
#include "jit/code/frames.h"

namespace gangway::jit {

using interp::ReadShared;
using interp::Reg;

namespace {

// A branch must have run this often before a side that it has never taken is left out.
constexpr uint32_t kLeastCountToGuess = 8;

std::pair<uint32_t, uint32_t> CountsOf(const interp::Instruction* branch) {
  return {ReadShared(branch->Get(interp::kTakenCount)),
          ReadShared(branch->Get(interp::kPassedCount))};
}

}  // namespace

void BuildGraph(Graph& graph, const Job& job, Sources& sources) {
  const Source* source = sources.Of(*graph.method);
  if (source == nullptr) graph.zone().GiveUp("the VM is short of memory", /*is_passing=*/true);
  Simplifier simplifier(graph, job);
  Construction construction{graph, job, sources, simplifier};
  Builder builder(construction, *source, nullptr);
  if (graph.entry == nullptr) return builder.BuildLeafCall();
  if (graph.loop_entry_slots == 0) return builder.BuildFromStart();
  builder.BuildFromLoop(source->HeadOfLoopAt(graph.entry));
}

Builder::Builder(Construction& construction, const Source& source, Builder* caller)
    : construction_(construction),
      graph_(construction.graph),
      zone_(graph_.zone()),
      job_(construction.job),
      simplifier_(construction.simplifier),
      source_(source),
      caller_(caller),
      caller_state_(caller != nullptr ? caller->StateDuringCall() : nullptr),
      frame_start_(caller != nullptr ? caller->frame_start_ +
                                           SlotNumber(ReadShared(
                                               caller->source_.InstructionAt(caller->index_)->b))
                                     : 0),
      waiting_(zone_.NewArray<Edge*>(source.size())),
      registers_(zone_.NewArray<Node*>(source.register_count())) {
  const float calls = static_cast<float>(std::max(source.CallCount(), 1U));
  scale_ = (caller != nullptr ? block()->frequency : 1) / calls;
  graph_.interpreter_slots =
      std::max(graph_.interpreter_slots, frame_start_ + source.code().frame_slots);
  if (source.method().has_bytecode()) graph_.bytecodes += source.method().bytecode().code().size();
}

void Builder::BeginGraph() {
  // A call is hot if it is made in a tenth of all runs of the code, and has been made often.
  construction_.hot_frequency =
      std::max(0.1F, static_cast<float>(job_.options.threshold) / 10 * scale_);
  simplifier_.Begin(graph_.NewBlock({}, 1));
  const interp::Graph& listed = source_.graph();
  if (listed.mirror_register != interp::kNoReg && listed.fixed_receiver == interp::kNoReg)
    mirror_ = MirrorOf(*source_.method().holder);
}

Builder::Arguments Builder::AddParameters() {
  const Method& method = source_.method();
  List<Node*> arguments;
  ForEachParameter(method, [&](int slot, Type type) {
    const bool is_in_register = slot < kArgumentRegisters;
    Node* argument = graph_.NewNode(is_in_register ? Kind::kParameter : Kind::kFrameSlot, type);
    argument->number = is_in_register ? slot : slot - method.argument_slots;
    arguments.Add(zone_, Add(argument));
  });
  if (!method.is_static()) {
    Class& holder = *method.holder;
    arguments[0]->facts =
        Facts::NonNull().And(holder.is_interface() ? Facts() : Facts::InstanceOf(holder));
  }
  return arguments;
}

void Builder::BuildFromStart() {
  BeginGraph();
  BuildBody(AddParameters());
}

void Builder::BuildLeafCall() {
  BeginGraph();
  const Arguments arguments = AddParameters();
  const Method& method = source_.method();
  size_t next = 0;
  ForEachParameter(method, [&](int slot, Type /*type*/) { registers_[slot] = arguments[next++]; });
  Node* call = graph_.NewNode(Kind::kCallLeaf, TypeOf(method.type), arguments);
  call->number = std::bit_cast<int64_t>(LeafOf(method));
  AddWithState(call, StateBefore());
  Return(call->type != Type::kVoid ? call : nullptr);
}

void Builder::BuildFromLoop(uint32_t head) {
  BeginGraph();
  const std::span<const Type> types = source_.TypesAt(zone_, head);
  ForEachBit(source_.liveness().LiveAt(head), [&](size_t number) {
    if (types[number] == Type::kVoid) zone_.GiveUp("its types are unclear");
    // The collector has not kept a reference up to date that will not be used as one.
    if (types[number] == Type::kRef && !HasBit(source_.liveness().ReferencesAt(head), number)) {
      registers_[number] = graph_.Null();
      return;
    }
    Node* value = graph_.NewNode(Kind::kFrameSlot, types[number]);
    value->number = SlotNumber(source_.RegisterAt(number));
    value->facts.is_non_null = source_.RegisterAt(number) == source_.graph().fixed_receiver;
    registers_[number] = Add(value);
  });
  GoTo(head);
  BuildRange(0, source_.size());
}

void Builder::BuildBody(Arguments arguments) {
  size_t next = 0;
  ForEachParameter(source_.method(), [&](int slot, Type type) {
    if (next == arguments.size() || arguments[next]->type != type)
      zone_.GiveUp("its types are unclear");
    registers_[slot] = arguments[next++];
  });
  // Memory that may be revoked is checked anew in each access.
  if (source_.method().Has(Method::kScoped)) Fence(/*is_full=*/false);
  BuildRange(0, source_.size());
}

void Builder::BuildRange(uint32_t begin, uint32_t end) {
  zone_.Spend(end - begin);
  for (uint32_t index = begin; index < end; ++index) {
    if (source_.EndOfLoopAt(index) != 0) {
      BuildLoop(index);
      index = source_.EndOfLoopAt(index);
    } else if (Merge(index)) {
      index_ = index;
      state_before_ = nullptr;
      Translate(source_.At(index));
    }
  }
}

void Builder::Nest() {
  // This bounds the depth of the C stack too.
  constexpr int kDeepest = 40;
  if (++construction_.nesting > kDeepest) zone_.GiveUp("its loops nest too deeply");
}

void Builder::BuildLoop(uint32_t head) {
  const uint32_t end = source_.EndOfLoopAt(head) + 1;
  const uint32_t outer_end = std::exchange(loop_end_, end);
  Nest();
  auto build_body = [&] {
    BuildRange(head + 1, end);
    if (is_reached_) GoTo(end);
  };
  // What enters the loop in its middle gets a copy of the rest of that turn, which leads to the
  // head. So every loop of the graph has one way in.
  if (is_reached_) GoTo(head);
  build_body();

  if (Merge(head)) {
    List<size_t> changed;
    BeginLoop(head, changed);
    Block* header = block();
    build_body();
    header->is_header = Merge(head);
    for (size_t i = 0; i < changed.size(); ++i) {
      Node* phi = header->phis[i];
      phi->inputs = phi->inputs.first(header->is_header ? 2 : 1);
      if (header->is_header) phi->inputs[1] = Read(source_.RegisterAt(changed[i]), phi->type);
    }
    if (header->is_header) {
      graph_.AddEdge(block(), header);
      End(graph_.NewNode(Kind::kJump, Type::kVoid));
    } else {
      header->nodes.RemoveAt(0);
    }
  }
  --construction_.nesting;
  loop_end_ = outer_end;
}

// Lists in `changed` the register of each of the header's phis.
void Builder::BeginLoop(uint32_t head, List<size_t>& changed) {
  constexpr float kUsualTurns = 10;
  constexpr float kMostFrequency = 1e20F;
  Block* preheader = block();
  const auto turns = static_cast<float>(source_.TurnCount(head));
  const float frequency = turns > 1 ? std::max(turns * scale_, preheader->frequency)
                                    : kUsualTurns * preheader->frequency;
  End(graph_.NewNode(Kind::kJump, Type::kVoid));
  Block* header = graph_.NewBlock({&preheader, 1}, std::min(frequency, kMostFrequency));
  header->is_header = true;
  simplifier_.Begin(header, ~AliasMask{0});
  is_reached_ = true;

  const std::span<uint64_t> written = zone_.NewArray<uint64_t>(source_.liveness().words());
  for (uint32_t i = head; i <= source_.EndOfLoopAt(head); ++i) {
    const interp::Node& each = source_.At(i);
    if (each.info().writes()) SetBit(written, source_.graph().BitOf(each.operands.a));
  }
  ForEachBit(source_.liveness().LiveAt(head), [&](size_t number) {
    if (!HasBit(written, number)) return;
    Node* first = Read(source_.RegisterAt(number));
    registers_[number] = Add(graph_.NewNode(Kind::kPhi, first->type, {first, first}));
    changed.Add(zone_, number);
  });
  // An exit goes on after the Heat, or it would come straight back.
  index_ = head + (source_.At(head + 1).op == Op::kHeat ? 2 : 1);
  state_before_ = nullptr;
  AddWithState(graph_.NewNode(Kind::kPoll, Type::kVoid), StateBefore());
}

// Joins the current block and the edges that wait at an instruction. False if there is neither.
bool Builder::Merge(uint32_t index) {
  Edge* edges = std::exchange(waiting_[index], nullptr);
  if (edges == nullptr) return is_reached_;
  if (is_reached_) edges = zone_.New<Edge>(block(), registers_, edges);
  registers_ = edges->registers;
  Enter(edges->block);
  if (edges->next == nullptr) return true;

  List<Block*> blocks;
  float frequency = 0;
  for (const Edge* edge = edges; edge != nullptr; edge = edge->next) {
    blocks.Add(zone_, edge->block);
    frequency += edge->block->frequency;
    graph_.Append(edge->block, graph_.NewNode(Kind::kJump, Type::kVoid));
  }
  simplifier_.Begin(graph_.NewBlock(blocks, frequency));
  const std::span<Node*> values = zone_.NewArray<Node*>(blocks.size());
  ForEachBit(source_.liveness().LiveAt(index), [&](size_t number) {
    zone_.Spend(values.size());
    const Type type = Read(source_.RegisterAt(number))->type;
    Node** value = values.data();
    for (const Edge* edge = edges; edge != nullptr; edge = edge->next, ++value) {
      *value = edge->registers[number];
      if (*value == nullptr || (*value)->type != type) zone_.GiveUp("its types are unclear");
    }
    if (std::ranges::count(values, values[0]) == std::ssize(values)) return;
    Node* phi = registers_[number] = Add(graph_.NewNode(Kind::kPhi, type, values));
    phi->facts = simplifier_.FactsOfPhi(*phi);
  });
  return true;
}

// If the code at `index` at once branches on a register that is constant on this path, gives where
// it goes. That joins the tests in an inlined method directly with the branch on its result.
uint32_t Builder::SkipKnownBranch(uint32_t index) const {
  uint32_t next = index;
  while (source_.At(next).op == Op::kLabel && source_.EndOfLoopAt(next) == 0) ++next;
  const interp::Node& branch = source_.At(next);
  if (branch.op != Op::kIfEqK && branch.op != Op::kIfNeK) return index;
  const Node* value = Register(branch.operands.a);
  if (value == nullptr || !value->is_constant() || !job_.options.Runs(Pass::kSimplify))
    return index;
  const bool jumps =
      (value->number == branch.Get(interp::kConstant32)) == (branch.op == Op::kIfEqK);
  const auto [taken, passed] = CountsOf(source_.InstructionAt(next));
  if ((jumps ? taken : passed) == 0) return index;
  return jumps ? source_.IndexOf(branch.label) : next + 1;
}

void Builder::GoTo(uint32_t index) {
  Edge*& waiting = waiting_[SkipKnownBranch(index)];
  waiting = zone_.New<Edge>(block(), zone_.Copy(registers_), waiting);
  is_reached_ = false;
}

void Builder::Enter(Block* block) {
  simplifier_.Continue(block);
  is_reached_ = true;
}

void Builder::End(Node* node) {
  Add(node);
  is_reached_ = false;
}

// Goes on where the condition holds, and gives the block for where it does not.
Block* Builder::Fork(const Condition& condition, float probability) {
  Block* fork = block();
  Add(graph_.NewTest(Kind::kIf, condition));
  Block* if_true = graph_.NewBlock({&fork, 1}, fork->frequency * probability);
  Block* if_false = graph_.NewBlock({&fork, 1}, fork->frequency * (1 - probability));
  simplifier_.Begin(if_false);
  simplifier_.Begin(if_true);
  return if_false;
}

void Builder::Branch(const interp::Node& branch) {
  Condition condition = ConditionOf(branch);
  const uint32_t target = source_.IndexOf(branch.label);
  if (const std::optional<bool> jumps = simplifier_.Decide(condition))
    return *jumps ? GoTo(target) : void();

  const auto [taken, passed] = CountsOf(source_.InstructionAt(index_));
  if (std::min(taken, passed) != 0 || taken + passed < kLeastCountToGuess ||
      !MayGuess(Reason::kUntakenBranch)) {
    const float probability =
        (static_cast<float>(taken) + 0.5F) / static_cast<float>(taken + passed + 1);
    Block* otherwise = Fork(condition, probability);
    GoTo(target);
    return Enter(otherwise);
  }

  const bool jumps = taken != 0;
  if (!jumps) condition = condition.Negated();
  const uint32_t avoided = jumps ? index_ + 1 : target;
  // The test that ends a loop stays a branch, so that the loop's counter can be recognised.
  if (avoided >= loop_end_) {
    Block* usual = Fork(condition.Negated(), 0);
    Exit(Reason::kUntakenBranch);
    Enter(usual);
  } else {
    Require(condition, Reason::kUntakenBranch);
  }
  if (jumps) GoTo(target);
}

void Builder::Switch(const interp::Node& instruction) {
  Node* key = Read(instruction.operands.a, Type::kInt);
  const std::span<const interp::SwitchCase> cases = source_.graph().CasesOf(instruction);
  if (key->is_constant()) {
    const auto found = std::ranges::find(cases, key->number, &interp::SwitchCase::key);
    return GoTo(source_.IndexOf(found != cases.end() ? found->label : instruction.label));
  }
  List<interp::Label> targets;
  List<SwitchCase> kept;
  targets.Add(zone_, instruction.label);
  for (const interp::SwitchCase& each : cases) {
    zone_.Spend(targets.size() / 4 + 1);
    const auto successor =
        static_cast<uint32_t>(std::ranges::find(targets, each.label) - targets.begin());
    if (successor == targets.size()) targets.Add(zone_, each.label);
    if (successor != 0) kept.Add(zone_, {each.key, successor});
  }
  if (kept.empty()) return GoTo(source_.IndexOf(instruction.label));

  Block* fork = block();
  Add(graph_.NewNode(Kind::kSwitch, Type::kVoid, {key}))->cases = kept;
  for (const interp::Label target : targets) {
    simplifier_.Begin(
        graph_.NewBlock({&fork, 1}, fork->frequency / static_cast<float>(targets.size())));
    GoTo(source_.IndexOf(target));
  }
}

void Builder::Return(Node* value) {
  if ((value != nullptr ? value->type : Type::kVoid) != TypeOf(source_.method().type))
    zone_.GiveUp("its types are unclear");
  if (caller_ == nullptr)
    return End(graph_.NewNode(Kind::kReturn, Type::kVoid, {&value, value != nullptr}));
  caller_->Enter(block());
  caller_->FinishCall(value);
  is_reached_ = false;
}

void Builder::Exit(Reason reason) {
  Node* exit = graph_.NewNode(Kind::kExit, Type::kVoid);
  exit->reason = reason;
  exit->state = StateBefore();
  End(exit);
}

void Builder::Throw(Node* exception) {
  if (StateBefore()->has_handler) return Exit(Reason::kThrows);
  RequireNonNull(exception);
  AddWithState(graph_.NewNode(Kind::kThrow, Type::kVoid, {exception}), StateBefore());
  is_reached_ = false;
}

void Builder::Require(Condition condition, Reason reason) {
  if (!is_reached_) return;
  if (const std::optional<bool> holds = simplifier_.Decide(condition))
    return *holds ? void() : Exit(reason);
  Node* guard = graph_.NewTest(Kind::kGuard, condition);
  guard->reason = reason;
  AddWithState(guard, StateBefore());
}

void Builder::RequireNonNull(Node* object) { Require(IsNull(object).Negated()); }

Node* Builder::AddWithState(Node* node, State* state) {
  node->state = state;
  return Add(node);
}

State* Builder::StateBefore() {
  if (state_before_ == nullptr) state_before_ = NewState(interp::RegAt(INT16_MAX));
  return state_before_;
}

State* Builder::StateDuringCall() { return NewState(source_.At(index_).operands.first_argument()); }

// It holds the live registers below `end`.
State* Builder::NewState(Reg end) {
  const std::span<const uint64_t> live = source_.liveness().LiveAt(index_);
  size_t count = 1;
  for (const uint64_t word : live) count += std::popcount(word);
  const auto values = zone_.NewUninitialized<State::Value>(count);
  count = 0;
  ForEachBit(live, [&](size_t number) {
    const Reg reg = source_.RegisterAt(number);
    if (reg < end) values[count++] = {reg, Read(reg)};
  });
  const Reg mirror_register = source_.graph().mirror_register;
  if (mirror_ != nullptr) values[count++] = {mirror_register, mirror_};

  const interp::Origin& origin = source_.At(index_).origin;
  const bool has_handler =
      origin.first_catch != interp::kNoCatch || (caller_ != nullptr && caller_state_->has_handler);
  graph_.has_handlers |= has_handler;
  return zone_.New<State>(&source_.code(), source_.OffsetOf(index_), origin.bci, mirror_register,
                          has_handler, caller_state_, values.first(count));
}

bool Builder::MayGuess(Reason reason) const {
  return job_.MayGuess(source_.code(), source_.OffsetOf(index_), reason);
}

// Verified code never fails this check, but the library's is not verified.
Node* Builder::Read(Reg reg, Type type) const {
  Node* value = Register(reg);
  if (value == nullptr || (type != Type::kVoid && value->type != type))
    zone_.GiveUp("its types are unclear");
  return value;
}

}  // namespace gangway::jit
