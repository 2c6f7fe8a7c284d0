// Decides where each value lies at each moment, by linear scan with splitting.
//
// The blocks are numbered in their final order, with four positions for each node and for the start
// of each block:
//
//   4n      moves that the allocator has added
//   4n + 1  the node reads its inputs
//   4n + 2  a call destroys registers
//   4n + 3  the node writes its result
//
// So a result may take the register of an input, but never that of a value of the node's state.

#ifndef GANGWAY_JIT_REGALLOC_ALLOCATION_H_
#define GANGWAY_JIT_REGALLOC_ALLOCATION_H_

#include <span>

#include "jit/code/frames.h"
#include "jit/ir/graph.h"

namespace gangway::jit {

enum class Need : uint8_t { kRegister, kRegisterOrConstant, kAnything };

// All that the allocator knows of the processor. A mask has a bit for each register's Location.
struct RegisterRules {
  uint32_t general;
  uint32_t floating;
  uint32_t kept_by_leaves;  // A call of Java code keeps none.
  std::span<const Location, kArgumentRegisters> arguments;
  Need (*need_of)(const Node& node, size_t input);
};

struct Move {
  Location to;
  Location from;  // Location::kNone for a constant.
  const Node* value;
};

struct Lifetime;

// A stretch of a value's life in which it stays in one place.
struct Piece {
  Lifetime* lifetime;
  int from;
  int to;
  Location location = Location::kNone;
  uint32_t next_range = 0;  // The first of the lifetime's ranges that the scan has not passed.
  Piece* next = nullptr;
};

struct Lifetime {
  struct Range {
    int from;
    int to;
  };

  Node* value = nullptr;
  List<Range> ranges;  // In order, and apart from each other.
  List<int> uses;      // The positions at which it must be in a register, in order.
  Piece* first = nullptr;
  mutable const Piece* last_found = nullptr;
  // The register that would save a move, and the phi that it would best share one with.
  Location wish = Location::kNone;
  Lifetime* phi = nullptr;
  // Its slot in the frame, if it ever has to leave the registers.
  Location slot = Location::kNone;
  // It is written there as soon as it is made, and stays there. Otherwise it is written each time
  // that it leaves a register.
  bool is_stored_at_once = false;
};

struct Allocation {
  struct OfNode {
    int position = 0;
    List<Move> moves_before;       // They happen all at once.
    std::span<Node*> live_across;  // For a node that may stop.
    Lifetime lifetime;
  };
  struct OfBlock {
    int from = 0;
    int to = 0;
    std::span<uint64_t> live_in;  // By Allocation::values, and without its phis.
    List<Move> moves_at_start;
    List<Move> moves_at_end;
  };

  OfNode& operator[](const Node* node) const { return *nodes[node->id]; }
  OfBlock& operator[](const Block* block) const { return blocks[block->id]; }
  Location LocationAt(const Node* value, int position) const;

  std::span<OfNode*> nodes;
  std::span<OfBlock> blocks;
  List<Lifetime*> values;
  // The positions at which registers are destroyed: by any call, and by calls of Java code.
  List<int> calls;
  List<int> java_calls;
  int slot_end = 0;  // The slots of the frame from here on are free.
};

// The three steps, each in a file of its name. The first also adds the Materialize nodes.
Allocation FindLifetimes(Graph& graph, const RegisterRules& rules);
void ScanLinearly(const Graph& graph, const RegisterRules& rules, Allocation& allocation);
void AddMoves(const Graph& graph, const RegisterRules& rules, Allocation& allocation);

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_REGALLOC_ALLOCATION_H_
