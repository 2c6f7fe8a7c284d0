#ifndef GANGWAY_INTERP_TRANSLATE_EMITTER_H_
#define GANGWAY_INTERP_TRANSLATE_EMITTER_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "interp/translate/graph.h"

namespace gangway::interp {

// A value on the bytecode's operand stack. Loads and constants emit nothing: they
// wait here until an instruction takes them as operands.
struct Operand {
  enum Kind : uint8_t { kUpperHalf, kRegister, kConstant };

  static Operand In(int reg) { return {.kind = kRegister, .reg = static_cast<Reg>(reg)}; }
  template <typename T>
  static Operand Of(T value) {
    uint64_t bits = Slot::Of(value).bits;
    return {.kind = kConstant, .is_boolean = bits <= 1, .bits = bits};
  }
  bool is_constant() const { return kind == kConstant; }
  bool IsIn(int place) const { return kind == kRegister && reg == place; }

  Kind kind = kUpperHalf;
  bool is_boolean = false;  // Sure to be 0 or 1.
  bool is_non_null = false;
  Reg reg = 0;
  uint64_t bits = 0;
  Class* exact_class = nullptr;
};

// Appends nodes to a graph, and knows which of them produced the newest value.
class Emitter {
 public:
  using Definitions = absl::InlinedVector<uint32_t, 4>;

  explicit Emitter(Graph& graph) : graph_(graph) {}

  Graph& graph() { return graph_; }

  // The reference lasts until the next node is added.
  Node& Emit(Op op, Origin origin, int a = 0, int b = 0, int c = 0);
  void Place(Label label);
  // Copies a value to a register, and returns it as it then is.
  Operand Copy(int to, Operand value);
  // Makes whatever has just written `from` write `to` instead. False if that is unknown.
  bool Redirect(int from, int to);
  // The last node, if it has just written `reg`.
  const Node* LastWriterOf(int reg) const;
  void RemoveLast();

  const Definitions& definitions() const { return definitions_; }
  // After a label that every path reaches straight from one of these nodes.
  void set_definitions(Definitions definitions) { definitions_ = std::move(definitions); }
  void ForgetDefinitions() { definitions_.clear(); }
  // Cold nodes are moved behind all others.
  void set_cold(bool cold) { cold_ = cold; }

 private:
  Graph& graph_;
  Definitions definitions_;
  bool cold_ = false;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_EMITTER_H_
