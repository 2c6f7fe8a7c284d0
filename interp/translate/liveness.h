// Which registers hold a value that will be read again, and which of those will be
// read as a reference. The code is verified, so such a register holds a reference
// on every path: the second set is the reference map, and no type is inferred.
#ifndef GANGWAY_INTERP_TRANSLATE_LIVENESS_H_
#define GANGWAY_INTERP_TRANSLATE_LIVENESS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "interp/translate/graph.h"

namespace gangway::interp {

class Liveness {
 public:
  explicit Liveness(const Graph& graph);

  // What Solve would take, at most.
  static size_t BytesFor(const Graph& graph);

  // False when the method would take unreasonable time or memory.
  [[nodiscard]] bool Solve();

  size_t words() const { return words_; }
  // As the node starts, in the form of Code::ReferenceMap.
  std::span<const uint64_t> ReferencesAt(size_t node) const {
    return {&references_[node * words_], words_};
  }
  // Whether the node only computes a value that nothing reads.
  bool IsUseless(size_t node) const { return useless_[node]; }

 private:
  // Both sets, one after the other.
  using State = std::span<uint64_t>;

  bool Sweep();
  void Transfer(const Node& node, size_t index, State state);
  void Merge(State state, Label label);

  const Graph& graph_;
  const size_t words_;
  std::vector<uint64_t> at_labels_;
  std::vector<uint64_t> references_;
  std::vector<bool> useless_;
  std::vector<bool> was_read_;  // Per label, during this sweep.
  size_t work_ = 0;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_LIVENESS_H_
