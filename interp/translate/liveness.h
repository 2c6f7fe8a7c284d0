// Finds, for each node, which registers hold a value that will be read again, and which of those
// will be read as a reference.
//
// The second set is the node's reference map. The bytecode is verified, so a register that will be
// read as a reference holds one on every path, and no type has to be inferred. Both sets are bit
// vectors, which backward passes over the graph enlarge until nothing changes.
#ifndef GANGWAY_INTERP_TRANSLATE_LIVENESS_H_
#define GANGWAY_INTERP_TRANSLATE_LIVENESS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "interp/translate/graph.h"

namespace gangway::interp {

class Liveness {
 public:
  // Only with `keeps_all` may LiveAt be called.
  explicit Liveness(const Graph& graph, bool keeps_all = false);

  // The most memory that Solve would take.
  static size_t BytesFor(const Graph& graph);

  // False when the method would take unreasonable time or memory.
  [[nodiscard]] bool Solve();

  size_t words() const { return words_; }
  // The references that are live before the node runs, in the form of Code::ReferenceMap.
  std::span<const uint64_t> ReferencesAt(size_t node) const {
    return {&references_[node * words_], words_};
  }
  // The same for other values, in the form of Site::live_primitives.
  uint16_t PrimitivesAt(size_t node) const { return primitives_[node]; }
  // All registers that are live there, in the same form as the references.
  std::span<const uint64_t> LiveAt(size_t node) const { return {&live_[node * words_], words_}; }
  // Whether the node only computes a value that nothing reads.
  bool IsUseless(size_t node) const { return useless_[node]; }

 private:
  // The live registers and then the live references, each of `words_` words.
  using State = std::span<uint64_t>;

  bool Sweep();
  void Transfer(const Node& node, size_t index, State state);
  void Merge(State state, Label label);

  uint64_t* StateAt(Label label) { return &at_labels_[static_cast<size_t>(label) * 2 * words_]; }

  const Graph& graph_;
  const size_t words_;
  const bool keeps_all_;
  std::vector<uint64_t> at_labels_;
  std::vector<uint64_t> references_;
  std::vector<uint64_t> live_;
  std::vector<uint16_t> primitives_;
  std::vector<bool> useless_;
  LabelMap<bool> was_read_;  // Whether this sweep has read the label's state.
  size_t work_ = 0;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_LIVENESS_H_
