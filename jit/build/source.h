// What the compiler reads of a method: the register code of its first translation, and the profile
// that the interpreter has gathered there. Bytecode is parsed by the translator alone.

#ifndef GANGWAY_JIT_BUILD_SOURCE_H_
#define GANGWAY_JIT_BUILD_SOURCE_H_

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "interp/translate/translator.h"
#include "jit/ir/graph.h"
#include "jit/ir/job.h"

namespace gangway::jit {

// The classes that a virtual or interface call has met, the most common first.
struct Receivers {
  struct Receiver {
    Class* type;
    Method* target;
    float share;  // Of all the calls.
  };

  std::span<const Receiver> known() const { return std::span(most_common).first(count); }

  std::array<Receiver, 4> most_common;
  size_t count = 0;
  bool has_others = false;
};

// An instruction is named by its index in the listing, in which labels count too.
class Source {
 public:
  Source(Zone& zone, const interp::Code& code, const interp::Listing& listing);

  const interp::Code& code() const { return code_; }
  Method& method() const { return code_.method(); }
  const interp::Graph& graph() const { return listing_.graph; }
  const interp::Liveness& liveness() const { return *listing_.liveness; }
  uint32_t size() const { return static_cast<uint32_t>(graph().nodes.size()); }
  const interp::Node& At(uint32_t index) const { return graph().nodes[index]; }
  uint32_t OffsetOf(uint32_t index) const { return listing_.offsets[index]; }
  const interp::Instruction* InstructionAt(uint32_t index) const {
    return code_.At(OffsetOf(index));
  }
  uint32_t IndexOf(interp::Label label) const { return labels_[static_cast<size_t>(label)]; }
  // The label before the Heat of a loop.
  uint32_t HeadOfLoopAt(const interp::Instruction* heat) const;

  // Registers are numbered from the first argument, as in a reference map.
  size_t register_count() const { return graph().argument_slots + graph().frame_slots; }
  interp::Reg RegisterAt(size_t number) const {
    return interp::RegAt(static_cast<int>(number) - graph().argument_slots);
  }

  // For a label that a branch leads back to, the last instruction of its loop, and otherwise 0.
  // Loops that overlap have been enlarged so that they nest.
  uint32_t EndOfLoopAt(uint32_t index) const { return loop_ends_[index]; }

  // The type of each register that is live at a label.
  std::span<const Type> TypesAt(Zone& zone, uint32_t label) const;

  // Whether the interpreter has linked the instruction, and so has run it.
  bool IsLinked(uint32_t index) const;
  // How often the method has been called in the interpreter, or a loop has turned there.
  uint32_t CallCount() const;
  uint32_t TurnCount(uint32_t label) const;
  Receivers ReceiversAt(const JavaThread& thread, uint32_t index) const;

 private:
  const interp::Code& code_;
  const interp::Listing& listing_;
  std::span<uint32_t> labels_;
  std::span<uint32_t> loop_ends_;
};

// The sources of one compilation. It must be declared outside Zone::Try.
class Sources {
 public:
  Sources(Zone& zone, const Job& job) : zone_(zone), job_(job) {}

  // Null if the method is left to the interpreter, or memory is short.
  const Source* Of(Method& method);
  // The method that is compiled comes first, and then those that were to be inlined.
  std::span<const Source* const> all() const { return {sources_.begin(), sources_.size()}; }

 private:
  Zone& zone_;
  const Job& job_;
  std::vector<std::unique_ptr<interp::Listing>> listings_;
  List<const Source*> sources_;
};

// Calls `visit(slot, type)` for each argument, the receiver first.
template <typename Visitor>
void ForEachParameter(const Method& method, Visitor visit) {
  int slot = 0;
  if (!method.is_static()) visit(slot++, Type::kRef);
  for (std::string_view parameter : classfile::Parameters(method.descriptor())) {
    const Type type = TypeOf(classfile::TypeOf(parameter[0]));
    visit(slot, type);
    slot += SlotsOf(type);
  }
}

}  // namespace gangway::jit

#endif  // GANGWAY_JIT_BUILD_SOURCE_H_
