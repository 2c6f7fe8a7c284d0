// One operation of the compiler's graph. The graph is in SSA form, so a node is also the value that
// it computes, and its inputs are other nodes.
//
// No node has a handler. Where bytecode would fail, a Guard leaves the machine code, and the
// interpreter runs the instruction again and throws. So loads, stores and divisions check nothing
// themselves, and rely on the guards and branches before them.

#ifndef GANGWAY_JIT_IR_NODE_H_
#define GANGWAY_JIT_IR_NODE_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "interp/isa/code.h"
#include "jit/ir/facts.h"
#include "jit/ir/zone.h"
#include "runtime/object/member.h"

namespace gangway::jit {

using interp::Op;
using interp::Storage;

struct Block;
struct Node;

// A kRef is a compact reference; see runtime/object/frame_reference.h.
enum class Type : uint8_t { kVoid, kInt, kLong, kFloat, kDouble, kRef };

constexpr bool IsFloating(Type type) { return type == Type::kFloat || type == Type::kDouble; }
// How many slots it takes as an argument.
constexpr int SlotsOf(Type type) { return type == Type::kLong || type == Type::kDouble ? 2 : 1; }

constexpr Type TypeOf(BasicType type) {
  switch (type) {
      // clang-format off
    case BasicType::kVoid:      return Type::kVoid;
    case BasicType::kLong:      return Type::kLong;
    case BasicType::kFloat:     return Type::kFloat;
    case BasicType::kDouble:    return Type::kDouble;
    case BasicType::kReference: return Type::kRef;
    default:                    return Type::kInt;
      // clang-format on
  }
}

enum Property : uint8_t {
  kIsValue = 1,    // It depends only on its inputs, so an equal node that dominates it will do.
  kIsPartial = 2,  // It is safe only after the tests that were made of its inputs.
  kHasEffect = 4,  // It is needed even if nothing uses its result.
  kMayStop = 8,    // The thread may reach a safepoint in it.
  kTests = 16,     // Its first two inputs are those of its condition.
  kEndsBlock = 32,
};

// Each row has a kind, its properties, and a comment on its inputs and fields.
// clang-format off
#define GW_KINDS(V)                                                                                \
  /* `number` holds its bits. It lies in no block, and takes no register. */                       \
  V(Constant, kIsValue)                                                                            \
  /* A copy of a constant, for an instruction that needs it in a register. */                      \
  V(Materialize, 0)                                                                                \
  /* The argument in slot `number`. Parameters are the phis of the first block. */                 \
  V(Parameter, 0)                                                                                  \
  /* Slot `number` of the interpreter's frame, in code that is entered at a loop. */               \
  V(FrameSlot, 0)                                                                                  \
  /* One input for each predecessor of its block. */                                               \
  V(Phi, 0)                                                                                        \
  /* It does what the interpreter's `op` does. Only an integer division is partial. */             \
  V(Arithmetic, kIsValue)                                                                          \
  /* Arithmetic that the interpreter has no op for. */                                             \
  V(Machine, kIsValue)                                                                             \
  /* Its third input if the condition holds, and otherwise its fourth. */                          \
  V(Select, kIsValue | kTests)                                                                     \
  /* The object of the root whose id is `number`. */                                               \
  V(Root, kIsValue)                                                                                \
  V(CurrentThread, 0)                                                                              \
  /* The mirror of an object's class, and the length of an array. */                               \
  V(MirrorOf, kIsValue | kIsPartial)                                                               \
  V(Length, kIsValue | kIsPartial)                                                                 \
  /* These reach an object at an Address. The object comes first, and the index last. */           \
  V(Load, kIsPartial)                                                                              \
  V(Store, kHasEffect)                                                                             \
  V(CompareAndSwap, kHasEffect)                                                                    \
  V(FetchAndAdd, kHasEffect)                                                                       \
  /* No access moves across it. If `number` is not 0, the processor is fenced too. */              \
  V(Fence, kHasEffect)                                                                             \
  /* These make an instance of `subject`. The length of an array is not negative. */               \
  V(New, kMayStop)                                                                                 \
  V(NewArray, kMayStop | kHasEffect)                                                               \
  V(MonitorEnter, kHasEffect | kMayStop)                                                           \
  V(MonitorExit, kHasEffect | kMayStop)                                                            \
  /* Calls `callee` in the way that `dispatch` says. */                                            \
  V(Call, kHasEffect | kMayStop)                                                                   \
  /* Calls the leaf whose address is `number`, and then `callee` if the leaf declines. */          \
  V(CallLeaf, kHasEffect | kMayStop)                                                               \
  /* Its inputs are the lengths. */                                                                \
  V(NewMultiArray, kHasEffect | kMayStop)                                                          \
  /* Goes on if the condition holds, and otherwise exits. */                                       \
  V(Guard, kHasEffect | kTests)                                                                    \
  V(Poll, kHasEffect | kMayStop)                                                                   \
  V(KeepAlive, kHasEffect)                                                                         \
  V(Jump, kHasEffect | kEndsBlock)                                                                 \
  /* Goes to the first successor if the condition holds. */                                        \
  V(If, kHasEffect | kEndsBlock | kTests)                                                          \
  /* Goes to the first successor if no case matches. */                                            \
  V(Switch, kHasEffect | kEndsBlock)                                                               \
  V(Return, kHasEffect | kEndsBlock)                                                               \
  /* Throws an object that is not null, where no method of the state has a handler. */             \
  V(Throw, kHasEffect | kEndsBlock | kMayStop)                                                     \
  /* Has the interpreter go on from the node's state. */                                           \
  V(Exit, kHasEffect | kEndsBlock)
// clang-format on

enum class Kind : uint8_t {
#define GW_ENUMERATOR(name, properties) k##name,
  GW_KINDS(GW_ENUMERATOR)
#undef GW_ENUMERATOR
};

inline constexpr uint8_t kPropertiesOfKinds[] = {
#define GW_PROPERTIES(name, properties) properties,
    GW_KINDS(GW_PROPERTIES)
#undef GW_PROPERTIES
};

enum class MachineOp : uint8_t {
  kBitCount,
  kLeadingZeros,
  kTrailingZeros,
  kReverseBytes,
  kRotateLeft,
  kMultiplyHigh,
  kAbsolute,  // This and the rest are for floats and doubles.
  kFloor,
  kCeiling,
  kNearest,
  kBitsOf,
  kFromBits,
};

// A comparison with NaN does not hold.
enum class Test : uint8_t {
  kEqual,
  kLess,
  kLessOrEqual,  // Only for floats and doubles.
  kBelow,        // Less, with no sign.
  kOverflowsAdding,
  kOverflowsSubtracting,
  kOverflowsMultiplying,
  // These three test the class of the left input. The first two have a constant on the right.
  kInstanceOf,
  kCastsTo,    // As kInstanceOf, but it holds for null.
  kClassIs,    // The object is not null.
  kFitsArray,  // The right input is an array that may hold it.
};

struct Condition {
  Condition Negated() const { return {test, !is_negated, left, right, type}; }

  Test test;
  bool is_negated;
  Node* left;
  Node* right;
  Class* type = nullptr;
};

// Why machine code has handed a frame to the interpreter.
enum class Reason : uint8_t {
  // These say nothing against the code.
  kThrows,
  kLeafDeclined,
  kRequest,
  kInvalidated,
  kStress,
  // From here on a guess has failed, and code that does so often is compiled again.
  kUntakenBranch,
  kNeverRun,
  kOtherReceiver,
  kHoistedGuard,
  kRangeOfLoop,
  kUnusualArguments,
};

constexpr bool IsGuess(Reason reason) { return reason >= Reason::kUntakenBranch; }
std::string_view NameOf(Reason reason);

// How a Call finds its target.
enum class Dispatch : uint8_t {
  kDirect,
  kVirtual,
  kInterface,
  // There is no `callee`, but a last input that is the MetaOffset of one. With the second of these,
  // the receiver then selects among its overrides.
  kComputed,
  kComputedVirtual,
};

// The heap is divided into at most 64 sets of places, and accesses to different sets never touch
// the same bytes. A mask has a bit for each.
using AliasSet = uint8_t;
using AliasMask = uint64_t;
inline constexpr int kAliasSets = 64;
// Fields that only their constructor writes, so that no call changes them.
inline constexpr AliasSet kStableFields = 0;
inline constexpr AliasSet kFirstElementSet = 1;
inline constexpr AliasSet kFirstFieldSet = 12;
// An access that may touch anything, or is volatile. It is neither moved nor left out.
inline constexpr AliasSet kAnyPlace = kAliasSets;
inline constexpr AliasMask kAllButStableFields = ~AliasMask{1};

// A place within an object, at `offset` plus the index shifted left, if there is an index.
struct Address {
  friend bool operator==(const Address&, const Address&) = default;

  int32_t offset = 0;
  Storage storage = Storage::k32;
  AliasSet alias = kAnyPlace;
  uint8_t shift = 0;
  bool has_index = false;
};

// The interpreter's frame as it would be just before one of its instructions.
struct State {
  struct Value {
    interp::Reg reg;
    Node* node;
  };

  const interp::Code* code;  // A first translation.
  uint32_t offset;
  uint16_t bci;
  interp::Reg mirror_register;
  // This frame or one of its callers would try an exception handler.
  bool has_handler;
  // If the method is inlined, its caller at the call, without the arguments.
  State* caller;
  std::span<Value> values;  // The registers that are live.
  // Where the emitter has described this place, or 0.
  uint32_t record = 0;
};

struct SwitchCase {
  int32_t key;
  uint32_t successor;
};

// Something that is known of a value in all that `block` dominates.
struct Refinement {
  Block* block;
  Facts facts;
  Refinement* earlier;
};

struct Node {
  bool Has(Property property) const {
    return (kPropertiesOfKinds[static_cast<size_t>(kind)] & property) != 0;
  }
  bool Is(Op arithmetic) const { return kind == Kind::kArithmetic && op == arithmetic; }
  bool is_constant() const { return kind == Kind::kConstant; }
  bool IsConstant(int64_t value) const { return is_constant() && number == value; }
  Node* input(size_t index) const {
    GW_ASSERT(index < inputs.size());
    return inputs[index];
  }
  Condition condition() const { return {test, is_negated, input(0), input(1), subject}; }
  void set_condition(const Condition& condition) {
    test = condition.test;
    is_negated = condition.is_negated;
    inputs[0] = condition.left;
    inputs[1] = condition.right;
    subject = condition.type;
  }

  // The sets of places that it may write, or make another thread's writes visible in.
  AliasMask Changes() const {
    if (kind == Kind::kLoad || kind == Kind::kStore) {
      if (address.alias == kAnyPlace) return kAllButStableFields;
      return kind == Kind::kStore ? AliasMask{1} << address.alias : 0;
    }
    const bool changes_all =
        kind == Kind::kCall || (kind == Kind::kCallLeaf && !leaves_heap_alone) ||
        kind == Kind::kFence || kind == Kind::kCompareAndSwap || kind == Kind::kFetchAndAdd ||
        kind == Kind::kMonitorEnter || kind == Kind::kMonitorExit;
    return changes_all ? kAllButStableFields : 0;
  }

  Kind kind;
  Type type;
  Op op = Op::kNone;
  uint32_t id = 0;
  std::span<Node*> inputs;
  Block* block = nullptr;
  // For a node that may exit or stop.
  State* state = nullptr;
  // An int is extended by its sign, and a float by zeros.
  int64_t number = 0;
  Class* subject = nullptr;
  Method* callee = nullptr;
  std::span<SwitchCase> cases;  // In order of key.
  Address address;

  MachineOp machine_op = {};
  Test test = {};
  bool is_negated = false;
  Reason reason = Reason::kThrows;
  Dispatch dispatch = Dispatch::kDirect;
  // The object that it tests is known not to be null.
  bool tests_non_null = false;
  // A CallLeaf that writes nothing which the caller could have read.
  bool leaves_heap_alone = false;
  // A Store that needs no barrier, or the allocation that it relies on.
  bool initializes = false;

  // What is true wherever the value exists, and what the simplifier has learnt since.
  Facts facts;
  Refinement* refinements = nullptr;
  // A pass that removes a node leaves here what its users are to use instead.
  Node* replacement = nullptr;
};

// The node that stands for this one by now.
inline Node* Current(Node* node) {
  while (node->replacement != nullptr) node = node->replacement;
  return node;
}

// Calls `visit` with a reference to each value of the node's state, its callers' included.
template <typename Visitor>
void ForEachStateValue(const Node& node, Visitor visit) {
  for (State* state = node.state; state != nullptr; state = state->caller) {
    for (State::Value& value : state->values) visit(value.node);
  }
}

template <typename Visitor>
void ForEachUse(const Node& node, Visitor visit) {
  for (Node*& input : node.inputs) visit(input);
  ForEachStateValue(node, visit);
}

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_NODE_H_
