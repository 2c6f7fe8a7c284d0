// Translates the bytecode of one method, the outermost or an inlined one, in a
// single walk over its reachable blocks. It relies on the code being verified,
// loads no class, runs no Java code and reaches no safepoint.
//
// The class is defined in four files: method_builder.cc (blocks, handlers, entry
// and exit), values.cc (arithmetic, arrays and branches), members.cc (fields,
// types and constants) and calls.cc (calls and inlining).
#ifndef GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_
#define GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "interp/translate/binding.h"
#include "interp/translate/bytecode_survey.h"
#include "interp/translate/operand_stack.h"
#include "interp/translate/profile.h"
#include "runtime/vm/scratch.h"

namespace gangway::interp {

// How often a Count instruction runs before its method is translated again.
inline constexpr int32_t kCountToOptimize = 400;
inline constexpr uint8_t kLastGeneration = 5;

// The refusal of a method that might be translated another time.
inline constexpr std::string_view kNoMemory = "the memory limit leaves no room to translate it";

// What the builders of one translation share.
struct Translation {
  // Generation 0 links nothing, so that it is quick and shows what has run.
  bool optimizes() const { return generation > 0; }

  JavaThread& thread;
  Method& root;
  uint8_t generation;
  Emitter emitter;
  Scratch& scratch;
  size_t inlined_bytes = 0;
  size_t kept_operands = 0;    // On the stacks of blocks.
  size_t next_size_check = 0;  // A value of Graph::work.
  // Why the method cannot be translated; empty while it can.
  std::string_view refusal = {};
};

// For a method without bytecode: a native, with or without a leaf.
void BuildNative(Translation& translation);

class MethodBuilder {
 public:
  // The outermost method.
  explicit MethodBuilder(Translation& translation);
  void Build();

 private:
  using Bytecode = classfile::Bytecode;
  using Decoded = classfile::Instruction;

  // Where ret leads, by local variable. Code is translated once for each of these that reaches it.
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
    OperandStack::Entries stack;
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
    bool is_boolean = true;
    Emitter::Definitions definitions;
  };

  // A method inlined into `caller`, whose arguments begin at register `base`.
  MethodBuilder(MethodBuilder& caller, Method& method, int base, Join& join);
  MethodBuilder(Translation& translation, Method& method, MethodBuilder* caller, int base,
                Join* join);

  // method_builder.cc
  int LocalRegister(uint32_t index) const;
  Operand Local(uint32_t index) const;
  Origin Here();
  Origin Outside() const { return {outer_catch_, scope_, static_cast<uint16_t>(bci_)}; }
  uint32_t FindCatches();
  Node& Emit(Op op, int a = 0, int b = 0, int c = 0);
  void EmitCount();
  void BuildBlocks();
  void BuildFrom(uint32_t bci);
  void CheckSize();
  Block& BlockAt(BlockKey key);
  Label LabelOf(uint32_t bci);
  bool CanRunOn(uint32_t target) const;
  void GoTo(uint32_t target);
  void CallSubroutine(const Decoded& jsr);
  void ReturnFromSubroutine(uint32_t local);
  ReturnAddresses OpenSubroutines() const;
  void JumpWith(const ReturnAddresses& open, uint32_t target);
  void EmitCountHold(BasicType result_type);
  void Return(BasicType type);
  void ReturnToCaller(Operand value, BasicType type);

  // values.cc
  void Translate(const Decoded& bytecode);
  void Store(uint32_t local, int slots);
  void Increment(uint32_t local, int32_t amount);
  void Unary(Op op, int from_slots, int to_slots);
  void Binary(Op op, int slots, int right_slots);
  void AccessElement(Bytecode op);
  void Compare(Bytecode op);
  void BranchOnZero(int condition, uint32_t target);
  void BranchOnIntegers(int condition, int slots, uint32_t target);
  void BranchOnReferences(const Decoded& bytecode);
  void Branch(Op op, int a, int b, uint32_t target, int32_t k = 0, int32_t l = 0);
  void Decide(bool taken, uint32_t target);
  void Switch(const Decoded& bytecode);

  // members.cc
  std::optional<Binding> TryBind(const Decoded& bytecode);
  Node& EmitBound(const std::optional<Binding>& binding, Op form, int a, int b = 0, int c = 0);
  void LoadConstant(const Decoded& bytecode);
  void AccessField(const Decoded& bytecode);
  bool FoldStatic(const Binding& binding);
  void Allocate(const Decoded& bytecode);
  void CheckType(const Decoded& bytecode);

  // calls.cc
  void Call(const Decoded& bytecode);
  void EmitCall(const CallShape& shape, std::optional<Binding> binding);
  bool CallDirectly(const CallShape& shape, Method& target, bool has_run);
  bool CallGuarded(const CallShape& shape, const Binding& binding, const CallProfile& profile);
  bool EmitIntrinsic(const Method& target);
  bool IsUnderLibraryHandler() const;
  bool IsWorthInlining(const Method& target, bool has_run) const;
  void CheckReceiver(const CallShape& shape);
  std::optional<Operand> Inline(const CallShape& shape, Method& target, Join& join);
  void FinishJoin(const CallShape& shape, Join& join, std::optional<Operand> result);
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
  const int base_;  // The first argument's register.
  const int lock_;  // Holds the object that a synchronized method has locked.
  const uint16_t scope_;
  OperandStack stack_;
  // What is known of the arguments that are never overwritten. An inlined
  // method reads them from wherever its caller has them.
  OperandStack::Entries arguments_;

  std::map<BlockKey, Block> blocks_;
  std::set<BlockKey> pending_;
  std::map<ReturnAddresses, uint32_t> subroutine_numbers_;
  std::vector<const ReturnAddresses*> subroutines_;
  size_t open_subroutines_ = 0;  // In all of those.
  uint32_t subroutine_ = 0;      // An index into subroutines_, counted from 1.
  uint32_t bci_ = 0;
  uint32_t next_bci_ = 0;
  bool is_reachable_ = true;
  uint32_t outer_catch_ = kNoCatch;  // The caller's handlers.
  uint32_t body_catch_ = kNoCatch;   // Those, after the one that unlocks.
  std::optional<uint32_t> catches_;  // At bci_, once they are needed.
  // Set by a return that is the only one, and comes last.
  std::optional<Operand> sole_result_;
};

// Lists the arguments of a call or a native, which begin at `node.operands.c`.
void ListArguments(Graph& graph, Node& node, std::string_view descriptor, bool has_receiver);

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_METHOD_BUILDER_H_
