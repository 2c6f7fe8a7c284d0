// Runs instructions on types instead of values (JVMS 4.10.1.9). Where control
// goes next is left to the type checker and to type inference.
#ifndef GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_MACHINE_H_
#define GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_MACHINE_H_

#include <string_view>
#include <utility>

#include "runtime/link/verifier/structure.h"

namespace gangway::verifier {

class TypeMachine {
 public:
  // Starts with the method's first frame.
  TypeMachine(Context& context, const Body& body);

  const Frame& frame() const { return frame_; }
  Frame& EditFrame() {
    locals_changed_ = true;
    return frame_;
  }

  // Runs one instruction, and is false after a failure. Before that it calls `reach(handler)` for
  // each exception handler that covers the instruction, unless they have all been given these
  // locals already. jsr and ret have no effect here.
  template <typename Visitor>
  bool Step(const classfile::Instruction& instruction, Visitor reach) {
    const auto reach_handlers = [&] {
      context_.Spend(body_.handlers.size());
      for (const Handler& handler : body_.handlers) {
        if (handler.Covers(instruction.bci) && !context_.failed()) reach(handler);
      }
    };
    context_.MoveTo(instruction.bci);
    if (std::exchange(locals_changed_, false) || body_.Has(instruction.bci, Body::kStartsTry)) {
      reach_handlers();
    }
    Execute(instruction);
    // A constructor that throws leaves its object neither uninitialised nor usable. So a handler
    // must accept the locals both from before and from after the call, and can then not use the
    // object at all.
    if (locals_changed_ && instruction.op == classfile::Bytecode::kInvokespecial) reach_handlers();
    return context_.Spend(1);
  }

  void Push(Type type);

 private:
  using Instruction = classfile::Instruction;

  void Execute(const Instruction& instruction);
  void ExecuteByTable(const classfile::BytecodeInfo& info);
  void Shuffle(const classfile::BytecodeInfo& info);
  Type CheckLocal(uint16_t index, char letter);
  void StoreLocal(uint16_t index, char letter);
  void SetLocal(size_t index, Type type);
  void AccessArray(classfile::Bytecode op);
  void Return(classfile::Bytecode op);
  void New(uint32_t bci);
  void AccessField(const Instruction& instruction);
  void Call(const Instruction& instruction);
  void CheckSpecialOwner(const Instruction& instruction, Type owner);
  void Construct(const Instruction& instruction, Type owner);
  void CheckProtected(const Instruction& instruction, Type owner, Type receiver);

  // Whether the class is a reflection accessor or a generated class, which may call any constructor
  // or method that its object has.
  bool is_accessor() const { return context_.subject().Has(Class::kPrivileged); }
  // Whether the class was made by GeneratedClass, and so is a direct subclass of Object.
  bool is_generated() const { return is_accessor() && context_.subject().Has(Class::kTrusted); }

  // Pops one value, whether it takes one slot or two.
  Type PopAny();
  Type Pop(Type expected, std::string_view summary = kBadOperand);
  void FailOperand(Type found, std::string_view expected, std::string_view summary = kBadOperand);

  static constexpr std::string_view kBadOperand = "Bad type on operand stack";

  Context& context_;
  const Body& body_;
  Frame frame_;
  bool locals_changed_ = true;
  std::vector<Type> parameters_;  // Scratch space for Call.
};

}  // namespace gangway::verifier

#endif  // GANGWAY_RUNTIME_LINK_VERIFIER_TYPE_MACHINE_H_
