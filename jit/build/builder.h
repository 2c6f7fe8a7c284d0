// Turns the register code of one method into nodes. An inlined call gets a builder of its own.
//
// It goes through the instructions in their order, and keeps the node that each register holds. A
// branch leaves an Edge waiting at its target, with a copy of those registers. Where edges meet,
// the registers that differ get phis.
//
// Only what the normal flow reaches is built. Exception handlers run in the interpreter, as does
// whatever has not run yet.

#ifndef GANGWAY_JIT_BUILD_BUILDER_H_
#define GANGWAY_JIT_BUILD_BUILDER_H_

#include <optional>
#include <span>

#include "interp/translate/linkage.h"
#include "jit/build/source.h"
#include "jit/passes/simplifier.h"
#include "runtime/jdk/intrinsics/operations.h"

namespace gangway::jit {

// What the builders of one graph share.
struct Construction {
  Graph& graph;
  const Job& job;
  Sources& sources;
  Simplifier& simplifier;
  // A call that runs at least this often is hot.
  float hot_frequency = 0;
  // How many loops and inlined calls are being built, one inside the other.
  int nesting = 0;
};

class Builder {
 public:
  // `caller` is null unless the method is inlined at the caller's current instruction.
  Builder(Construction& construction, const Source& source, Builder* caller);

  // Each builds a whole graph; see control.cc.
  void BuildFromStart();
  void BuildFromLoop(uint32_t head);
  void BuildLeafCall();

 private:
  using Registers = std::span<Node*>;
  using Arguments = std::span<Node* const>;

  // A block that has not been ended yet, and is to go on at some instruction.
  struct Edge {
    Block* block;
    Registers registers;
    Edge* next;
  };

  // Control flow; see control.cc.
  void BeginGraph();
  Arguments AddParameters();
  void BuildBody(Arguments arguments);
  void BuildRange(uint32_t begin, uint32_t end);
  void BuildLoop(uint32_t head);
  void BeginLoop(uint32_t head, List<size_t>& changed);
  bool Merge(uint32_t index);
  void GoTo(uint32_t index);
  uint32_t SkipKnownBranch(uint32_t index) const;
  void Branch(const interp::Node& branch);
  void Switch(const interp::Node& instruction);
  void Return(Node* value);
  Block* Fork(const Condition& condition, float probability);
  void Enter(Block* block);
  void End(Node* node);
  void Exit(Reason reason);
  void Throw(Node* exception);
  void Require(Condition condition, Reason reason = Reason::kThrows);
  void RequireNonNull(Node* object);
  State* StateBefore();
  State* StateDuringCall();
  State* NewState(interp::Reg end);
  void Nest();
  bool MayGuess(Reason reason) const;

  // Instructions that call nothing; see instructions.cc.
  void Translate(const interp::Node& instruction);
  void TranslateLinked(const interp::Node& instruction, const interp::Linkage& linkage);
  std::optional<interp::Linkage> Link(const interp::Node& instruction);
  Condition ConditionOf(const interp::Node& branch);
  void Calculate(const interp::Node& instruction);
  void AccessField(const interp::Node& instruction, const interp::Linkage& linkage);
  Node* ReadConstantField(const interp::Linkage& linkage, Node* load);
  void AccessElement(const interp::Node& instruction);
  Node* NarrowForArray(Node* array, Node* value);
  void Allocate(const interp::Node& instruction, Class& type);
  Node* RootAt(gc::RootId id);
  Node* MirrorOf(const Class& type);
  Node* NewLoad(Type type, const Address& address, Node* object, Node* index = nullptr);
  void Store(const Address& address, Node* object, Node* value, Node* index = nullptr);
  void Fence(bool is_full);
  Node* CallHelper(LeafFunction function, Type type, std::initializer_list<Node*> arguments);

  // Calls; see calls.cc. Each of those that return nothing ends in FinishCall or an exit.
  void Call(const interp::Node& call, const interp::Linkage& linkage);
  void CallDispatched(Method& resolved, Arguments arguments);
  Method* FindOnlyTarget(Method& resolved, const Facts& receiver);
  bool CallProfiledReceivers(Arguments arguments);
  void CallKnown(Method& target, Arguments arguments);
  void EmitCall(Dispatch dispatch, Method* callee, Arguments arguments);
  bool IsWorthInlining(const Method& target) const;
  bool Inline(Method& target, Arguments arguments);
  void FinishCall(Node* result);

  // The library's methods that need no call; see intrinsics.cc. False if a call is needed.
  bool ReplaceCall(Method& target, Arguments arguments);
  Node* Operate(LibraryOperation operation, Type type, Arguments arguments);

  bool AccessUnsafely(const UnsafeAccess& access, Method& target, Arguments with_receiver);
  void CallUnlessInByteArray(Method& target, Arguments arguments, BasicType type);

  // Those of them that work on text; see text.cc. Each gives the result of the easy case.
  Node* OperateOnText(LibraryOperation operation, Method& target, Arguments arguments);
  Node* LookUpAscii(LibraryOperation operation, Method& target, Arguments arguments);
  Node* OperateOnBuilder(LibraryOperation operation, Method& target, Arguments arguments);
  Node* OperateOnString(LibraryOperation operation, Method& target, Arguments arguments);
  void CallUnless(Condition is_easy, float probability, Method& target, Arguments arguments);
  static const Field& FieldOfText(const Method& method, uint32_t offset);
  Node* LoadOfText(const Field& field, Node* object);

  // After an exit nothing is reached, and the rest of the instruction then adds no nodes.
  Node* Add(Node* node) { return is_reached_ ? simplifier_.Add(node) : node; }
  Node* Arithmetic(Op op, Node* left, Node* right = nullptr) {
    return Add(graph_.NewArithmetic(op, left, right));
  }
  Node* AddWithState(Node* node, State* state);
  Condition IsNull(Node* object) { return {Test::kEqual, false, object, graph_.Null()}; }
  Node*& Register(interp::Reg reg) const { return registers_[source_.graph().BitOf(reg)]; }
  // Type::kVoid accepts any type.
  Node* Read(interp::Reg reg, Type type = Type::kVoid) const;
  Block* block() const { return simplifier_.block(); }

  Construction& construction_;
  Graph& graph_;
  Zone& zone_;
  const Job& job_;
  Simplifier& simplifier_;
  const Source& source_;
  Builder* const caller_;
  State* const caller_state_;
  // Where the interpreter's frame would be, in slots above that of the outermost method.
  const int frame_start_;
  // The frequency that each count of the profile stands for.
  float scale_ = 1;
  // Keeps the outermost method's class loaded, unless that needs nothing.
  Node* mirror_ = nullptr;

  const std::span<Edge*> waiting_;  // For each instruction.
  Registers registers_;
  uint32_t index_ = 0;
  uint32_t loop_end_ = UINT32_MAX;  // Of the innermost loop.
  bool is_reached_ = true;
  State* state_before_ = nullptr;  // Of the current instruction, once it has been made.
};

Address AddressOf(const JavaThread& thread, const Field& field);
Address AddressOfElement(const Job& job, BasicType type);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_BUILD_BUILDER_H_
