// A method as the compiler sees it: basic blocks of nodes. The verifier checks these rules:
//
//   - Each block comes after its dominator in Graph::blocks.
//   - The successors of an If or a Switch have no other predecessor, so every edge has a place for
//     the moves that the register allocator may need.
//   - A loop has one way in. Its header has two predecessors: the "preheader", and then the
//   "latch",
//     which is where all its back edges meet. The header begins with a Poll.

#ifndef GANGWAY_JIT_IR_GRAPH_H_
#define GANGWAY_JIT_IR_GRAPH_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "jit/ir/node.h"
#include "jit/ir/zone.h"

namespace gangway::jit {

struct Loop {
  bool Contains(const Block* block) const;
  Block* preheader() const;
  Block* latch() const;

  Block* header;
  Loop* outer = nullptr;
  int depth = 0;
  AliasMask changes = 0;  // What its nodes may write, those of inner loops included.
  List<Block*> blocks;    // In the graph's order, with those of inner loops.
};

// A number for each alias set, which changes whenever the set may have been written.
using MemoryVersions = std::array<uint16_t, kAliasSets>;

struct Block {
  Node* last() const { return nodes.back(); }
  std::span<Block* const> forward_predecessors() const {
    return std::span(predecessors).first(is_header ? 1 : predecessors.size());
  }
  // Each block dominates itself.
  bool Dominates(const Block* other) const;

  uint32_t id = 0;
  uint32_t depth = 0;  // In the tree of dominators.
  Block* dominator = nullptr;
  // A further dominator, by which any of them is reached in a logarithmic number of steps.
  Block* far_dominator = nullptr;
  List<Block*> predecessors;
  List<Block*> successors;
  List<Node*> phis;
  List<Node*> nodes;
  Loop* loop = nullptr;  // The innermost one, once FindLoops has run.
  // How often it is expected to run, for each time that the code is entered.
  float frequency = 1;
  bool is_header = false;
  bool is_cold = false;
  // The simplifier's view of the heap at the end of the block so far.
  MemoryVersions* memory = nullptr;
};

inline Block* Loop::preheader() const { return header->predecessors[0]; }
inline Block* Loop::latch() const { return header->predecessors[1]; }
inline bool Loop::Contains(const Block* block) const {
  const Loop* loop = block != nullptr ? block->loop : nullptr;
  while (loop != nullptr && loop->depth > depth) loop = loop->outer;
  return loop == this;
}

class Graph {
 public:
  explicit Graph(Zone& zone) : zone_(zone) {}

  Zone& zone() const { return zone_; }
  // These are above every id.
  uint32_t node_count() const { return node_count_; }
  uint32_t block_count() const { return block_count_; }

  // The node is in no block yet.
  Node* NewNode(Kind kind, Type type, std::initializer_list<Node*> inputs = {}) {
    return NewNode(kind, type, std::span(inputs.begin(), inputs.size()));
  }
  Node* NewNode(Kind kind, Type type, std::span<Node* const> inputs);
  Node* NewArithmetic(Op op, Node* left, Node* right = nullptr);
  // Takes a kind that tests a condition, and its further inputs.
  Node* NewTest(Kind kind, const Condition& condition, Node* if_true = nullptr,
                Node* if_false = nullptr);

  // Equal constants are one node.
  Node* Constant(Type type, int64_t bits);
  Node* Int(int32_t value) { return Constant(Type::kInt, value); }
  Node* Long(int64_t value) { return Constant(Type::kLong, value); }
  Node* Null() { return Constant(Type::kRef, 0); }

  // Appends a block. Its forward predecessors must be known, since they decide its dominator.
  Block* NewBlock(std::span<Block* const> predecessors, float frequency);
  // Once edges have been removed, call it for every block, in order.
  static void FindDominator(Block* block);
  void Append(Block* block, Node* node);
  // Puts the node before the one that ends the block.
  void InsertAtEnd(Block* block, Node* node);
  void AddEdge(Block* from, Block* to);
  // It also takes the edge's inputs from the phis.
  static void RemoveEdge(Block* from, Block* to);

  List<Block*> blocks;
  List<Loop*> loops;  // Outer ones first.

  Method* method = nullptr;
  // The Heat instruction at which the interpreter enters the code, or null if it never does.
  const interp::Instruction* entry = nullptr;
  // If the code is entered at a loop, how many slots the interpreter's frame has. Otherwise 0.
  int loop_entry_slots = 0;
  // How far above the frame pointer the interpreter's frames may reach after an exit.
  int interpreter_slots = 0;
  bool has_handlers = false;  // Some state has one.
  // The methods that the code assumes to have no override.
  List<Method*> assumed_final;
  size_t bytecodes = 0;  // In bytes, with inlined methods.

 private:
  Zone& zone_;
  uint32_t node_count_ = 0;
  uint32_t block_count_ = 0;
  // Each holds a constant, or null. Collisions make duplicates, which do no harm.
  std::array<Node*, 256> constants_{};
};

Type TypeOf(interp::ValueType type);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_IR_GRAPH_H_
