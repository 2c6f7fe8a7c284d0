// Appends nodes to a graph.
//
// The emitter remembers the definitions of the newest value, which are the nodes that have just
// computed it. There is usually one, but an inlined call has one for each of its returns. If the
// next bytecode stores that value in a local, those nodes are redirected to write the local, and no
// move is needed.
#ifndef GANGWAY_INTERP_TRANSLATE_EMITTER_H_
#define GANGWAY_INTERP_TRANSLATE_EMITTER_H_

#include <cstdint>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "interp/translate/graph.h"

namespace gangway::interp {

// A value on the bytecode's operand stack, with what is known about it. A load or a constant emits
// no instruction: it only pushes one of these, which a later instruction takes as an operand.
struct StackValue {
  // kUpperHalf is the second slot of a long or a double, which holds nothing.
  enum Kind : uint8_t { kUpperHalf, kRegister, kConstant };

  static StackValue In(Reg reg) { return {.kind = kRegister, .reg = reg}; }
  template <typename T>
  static StackValue Of(T value) {
    uint64_t bits = Slot::Of(value).bits;
    constexpr BasicType kType = std::is_same_v<T, std::nullptr_t> ? BasicType::kReference
                                : std::is_same_v<T, float>        ? BasicType::kFloat
                                : std::is_same_v<T, double>       ? BasicType::kDouble
                                : sizeof(T) == 8                  ? BasicType::kLong
                                                                  : BasicType::kInt;
    return {.kind = kConstant, .is_boolean = bits <= 1, .type = kType, .bits = bits};
  }
  bool is_constant() const { return kind == kConstant; }
  // The value of a constant int or long, which takes this many slots.
  int64_t AsInteger(int slots) const {
    return slots == 1 ? static_cast<int32_t>(bits) : static_cast<int64_t>(bits);
  }
  bool IsIn(Reg place) const { return kind == kRegister && reg == place; }

  Kind kind = kUpperHalf;
  bool is_boolean = false;  // Sure to be 0 or 1.
  bool is_non_null = false;
  BasicType type = BasicType::kVoid;  // Of a constant. It is right only in a first translation.
  Reg reg = kNoReg;
  uint64_t bits = 0;             // Of a constant.
  Class* exact_class = nullptr;  // The class of the object, if that is known.
};

class Emitter {
 public:
  using Definitions = absl::InlinedVector<uint32_t, 4>;

  explicit Emitter(Graph& graph) : graph_(graph) {}

  Graph& graph() { return graph_; }

  // The reference lasts until the next node is added.
  Node& Emit(Op op, Origin origin, Reg a = kNoReg, Reg b = kNoReg, Reg c = kNoReg);
  void Place(Label label);
  // Copies a value to a register, and gives the same value as held by that register.
  StackValue Copy(Reg to, StackValue value);
  // Makes the definitions write `to` instead of `from`. False if they are unknown or write another
  // register.
  bool Redirect(Reg from, Reg to);
  // The last node, if it has just written `reg`.
  const Node* LastWriterOf(Reg reg) const;
  void RemoveLast();

  const Definitions& definitions() const { return definitions_; }
  // For use after a label that every path reaches straight from one of these nodes.
  void set_definitions(Definitions definitions) { definitions_ = std::move(definitions); }
  void ForgetDefinitions() { definitions_.clear(); }
  // Sets Node::is_cold for the nodes that follow.
  void set_cold(bool cold) { cold_ = cold; }

 private:
  Graph& graph_;
  Definitions definitions_;
  bool cold_ = false;
};

}  // namespace gangway::interp

#endif  // GANGWAY_INTERP_TRANSLATE_EMITTER_H_
