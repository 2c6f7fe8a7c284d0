// Improves nodes one at a time, as they are appended to their blocks. It folds constants, reuses
// equal values and earlier loads, and decides the conditions that earlier tests have settled.
//
// The graph builder passes every new node through one, so that inlining sees constants and exact
// classes. The pass Simplify later does the same to the whole graph, when loops are known. Either
// must begin each block after all its forward predecessors.

#ifndef GANGWAY_JIT_PASSES_SIMPLIFIER_H_
#define GANGWAY_JIT_PASSES_SIMPLIFIER_H_

#include <optional>
#include <span>

#include "jit/ir/graph.h"
#include "jit/ir/job.h"

namespace gangway::jit {

class Simplifier {
 public:
  Simplifier(Graph& graph, const Job& job);

  // Makes this the block that Add appends to. At a loop's header, `loop_changes` is what the loop
  // may write.
  void Begin(Block* block, AliasMask loop_changes = 0);
  // Goes back to a block that has been begun and not ended.
  void Continue(Block* block) { block_ = block; }
  Block* block() const { return block_; }

  // Gives the value that stands for the node, which it appends only if there is no other. A guard
  // that cannot fail gives null.
  Node* Add(Node* node);
  // Whether the condition holds here, if that is known. It may first rewrite the condition.
  std::optional<bool> Decide(Condition& condition);
  Facts FactsOf(const Node* value) const;
  // What is known of a phi from its inputs, at the ends of their blocks.
  Facts FactsOfPhi(const Node& phi) const;

 private:
  // What makes two values equal. Conditions and the contents of the heap are numbered alike.
  struct Key {
    friend bool operator==(const Key&, const Key&) = default;

    uint64_t operation;
    uint64_t detail;
    std::array<const Node*, 2> inputs;
  };
  struct Entry {
    Key key;
    Block* block;
    Node* value;
    bool holds;
    Entry* next;
  };

  static Key KeyOf(const Condition& condition);
  Key KeyOfPlace(const Node& access) const;
  Entry*& BucketOf(const Key& key);
  const Entry* Find(const Key& key);
  void Remember(const Key& key, Node* value, bool holds = true);

  Facts FactsIn(const Block* block, const Node* value) const;
  void Refine(Node* value, const Facts& facts);
  void Learn(const Condition& condition);
  void LearnOrder(Node* lesser, Node* greater, int gap);
  std::optional<bool> Recall(const Condition& condition);

  Node* AddArithmetic(Node* node);
  Node* AddValue(Node* node);
  Node* AddLength(Node* node);
  Node* AddLoad(Node* node);
  Node* AddStore(Node* node);
  Node* AddTest(Node* node);
  Node* Append(Node* node);
  void Change(AliasMask sets);

  Graph& graph_;
  const Job& job_;
  const bool is_enabled_;
  Block* block_ = nullptr;
  std::span<Entry*> buckets_;
  uint16_t last_version_ = 0;
};

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_PASSES_SIMPLIFIER_H_
