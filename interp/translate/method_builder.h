// Translates the bytecode of one method into nodes of a graph, in a single walk over its reachable
// blocks. The outermost method has one builder, and each call that is inlined has another.
//
// The builder runs the bytecode symbolically, on an OperandStack of registers and constants. At a
// branch every value is sent to its home register, so all paths into a block agree on where the
// values are, and each block is translated only once. Subroutines (jsr and ret) are the exception:
// their code is translated once for each set of return addresses that reaches it.
//
// It relies on the bytecode being verified. It loads no class, runs no Java code and reaches no
// safepoint. A method that would take too much time or memory is refused, with the reason in
// Translation::refusal.
//
// The class is defined in five files: method_builder.cc (blocks, exception handlers, entry and
// exit), values.cc (locals, arithmetic and arrays), branches.cc, members.cc (constants, fields and
// types) and calls.cc (calls and inlining).
#ifndef GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_
#define GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "interp/translate/bytecode_survey.h"
#include "interp/translate/condition.h"
#include "interp/translate/linkage.h"
#include "interp/translate/operand_stack.h"
#include "interp/translate/profile.h"
#include "runtime/vm/scratch.h"

namespace gangway::interp {

// How often a Count instruction runs before its method is translated again.
inline constexpr int32_t kCountToOptimize = 400;
inline constexpr uint8_t kLastRevision = 5;

// The one refusal that does not last, since there may be memory another time.
inline constexpr std::string_view kNoMemory = "the memory limit leaves no room to translate it";

// What the builders of one translation share.
struct Translation {
  // The first translation links nothing. That makes it quick, and the instructions that have been
  // linked later show which paths have run.
  bool optimizes() const { return revision > 0; }

  JavaThread& thread;
  Method& root;
  uint8_t revision;
  Emitter emitter;
  Scratch& scratch;
  size_t inlined_bytes = 0;
  size_t kept_stack_values = 0;  // How many values all Block::stack hold.
  size_t next_size_check = 0;    // The value of Graph::work at which to call CheckSize.
  // Why the method cannot be translated; empty while it can.
  std::string_view refusal = {};
};

// Translates a method that has no bytecode to run: a native, with or without a leaf.
void BuildNative(Translation& translation);

class MethodBuilder {
 public:
  // The outermost method.
  explicit MethodBuilder(Translation& translation);
  void Build();

 private:
  using Bytecode = classfile::Bytecode;
  using Decoded = classfile::Instruction;

  // The bytecode index to which a ret leads, for each local that holds a return address.
  using ReturnAddresses = std::map<uint16_t, uint32_t>;
  struct BlockKey {
    auto operator<=>(const BlockKey&) const = default;

    uint32_t bci;
    uint32_t subroutine;
    bool is_handler;
  };
  struct Block {
    Label label;
    bool is_placed = false;
    OperandStack::Entries stack;  // As the block begins.
  };
  // A call whose arguments are on the stack.
  struct CallShape {
    std::string_view descriptor;
    bool has_receiver;
    int slots;
    BasicType result;
  };
  // Where the paths of an inlined call meet again.
  struct Join {
    Label label;
    bool is_used = false;
    bool is_boolean = true;  // Every path gives 0 or 1.
    Emitter::Definitions definitions;
  };

  // A method inlined into `caller`, whose arguments begin at register `base`.
  MethodBuilder(MethodBuilder& caller, Method& method, Reg base, Join& join);
  MethodBuilder(Translation& translation, Method& method, MethodBuilder* caller, Reg base,
                Join* join);

  // method_builder.cc
  int HeaderSlots() const;
  int HiddenSlots() const;
  Reg LocalRegister(uint32_t index) const;
  StackValue Local(uint32_t index) const;
  // The origin of a node at the current bytecode, with and without this method's own handlers.
  Origin Here();
  Origin OutsideOwnHandlers() const { return {outer_catch_, scope_, static_cast<uint16_t>(bci_)}; }
  uint32_t FindCatches();
  Node& Emit(Op op, Reg a = kNoReg, Reg b = kNoReg, Reg c = kNoReg);
  void EmitCount();
  void BuildBlocks();
  void BuildFrom(uint32_t bci);
  void CheckSize();
  Block& BlockAt(BlockKey key);
  Label LabelOf(uint32_t bci);
  bool CanContinueAt(uint32_t target) const;
  void GoTo(uint32_t target);
  void CallSubroutine(const Decoded& jsr);
  void ReturnFromSubroutine(uint32_t local);
  ReturnAddresses OpenSubroutines() const;
  void JumpWith(const ReturnAddresses& open, uint32_t target);
  void EmitCountHold(BasicType result_type);
  void Return(BasicType type);
  void ReturnToCaller(StackValue value, BasicType type);

  // values.cc
  void Translate(const Decoded& bytecode);
  void Store(uint32_t local, int slots);
  void Increment(uint32_t local, int32_t amount);
  void Unary(Op op, int from_slots, int to_slots);
  void Binary(Op op, int slots, int right_slots);
  void AccessElement(Bytecode op);

  // branches.cc
  void Compare(Bytecode op);
  void BranchOnZero(Condition condition, uint32_t target);
  void BranchOnIntegers(Condition condition, int slots, uint32_t target);
  void BranchOnReferences(const Decoded& bytecode);
  Node& Branch(Op op, Reg a, Reg b, uint32_t target);
  void BranchKnown(bool taken, uint32_t target);
  void Switch(const Decoded& bytecode);

  // members.cc
  std::optional<Linkage> TryLink(const Decoded& bytecode);
  Node& EmitLinked(const std::optional<Linkage>& linkage, Op form, Reg a, Reg b = kNoReg,
                   Reg c = kNoReg);
  void LoadConstant(const Decoded& bytecode);
  void AccessField(const Decoded& bytecode);
  bool FoldStatic(const Linkage& linkage);
  void Allocate(const Decoded& bytecode);
  void CheckType(const Decoded& bytecode);

  // calls.cc
  void Call(const Decoded& bytecode);
  void EmitCall(const CallShape& shape, std::optional<Linkage> linkage);
  bool CallDirectly(const CallShape& shape, Method& target, bool has_run);
  bool CallGuarded(const CallShape& shape, const Linkage& linkage, const CallProfile& profile);
  bool EmitAsInstruction(const Method& target);
  bool IsUnderLibraryHandler() const;
  bool IsWorthInlining(const Method& target, bool has_run) const;
  void CheckReceiver(const CallShape& shape);
  std::optional<StackValue> Inline(const CallShape& shape, Method& target, Join& join);
  void FinishJoin(const CallShape& shape, Join& join, std::optional<StackValue> result);
  bool LeadsToThrow() const;

  Translation& translation_;
  Emitter& emitter_;
  Graph& graph_;
  Method& method_;
  const classfile::CodeAttribute code_;
  const classfile::ConstantPool pool_;
  const BytecodeSurvey survey_;
  MethodBuilder* const caller_;
  Join* const join_;
  const Reg base_;  // The first argument's register.
  const Reg lock_;  // Holds the object that a synchronized method has locked.
  const uint16_t scope_;
  OperandStack stack_;
  // What is known of the arguments that are never overwritten. An inlined
  // method reads them from wherever its caller has them.
  OperandStack::Entries arguments_;

  std::map<BlockKey, Block> blocks_;
  std::set<BlockKey> pending_;  // The blocks that are not translated yet.
  std::map<ReturnAddresses, uint32_t> subroutine_numbers_;
  std::vector<const ReturnAddresses*> subroutines_;
  size_t open_subroutines_ = 0;  // The entries of all of subroutines_ together.
  // The current element of subroutines_, counted from 1. It is 0 outside any subroutine.
  uint32_t subroutine_ = 0;
  uint32_t bci_ = 0;
  uint32_t next_bci_ = 0;
  bool is_reachable_ = true;
  // The first catch clause of the caller, at the call that this method is inlined into.
  uint32_t outer_catch_ = kNoCatch;
  // The clause that unlocks a synchronized method, which then throws on to outer_catch_. For any
  // other method it equals outer_catch_.
  uint32_t body_catch_ = kNoCatch;
  std::optional<uint32_t> catches_;  // The first catch clause at bci_, once it has been needed.
  // The result of an inlined method that has only one return, which comes last.
  std::optional<StackValue> sole_result_;
};

// Lists the arguments of a call or a native for liveness analysis.
void ListArguments(Graph& graph, Node& node, std::string_view descriptor, bool has_receiver);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_
