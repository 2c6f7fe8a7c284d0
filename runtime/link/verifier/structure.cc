#include "runtime/link/verifier/structure.h"

#include "base/text.h"
#include "runtime/classfile/versions.h"

namespace gangway::verifier {
namespace {

using classfile::Bytecode;
using classfile::Format;
using classfile::Instruction;
using classfile::Tag;

bool FailConstant(Context& context, uint16_t index) {
  const std::string_view name = context.subject().name();
  if (index == 0 || index >= context.pool().size()) {
    return context.Fail(Cat("Illegal constant pool index ", index, " in class ", name));
  }
  return context.Fail(Cat("Illegal type at constant pool entry ", index, " in class ", name));
}

bool IsCallable(const Context& context, Bytecode op, Tag tag) {
  if (op == Bytecode::kInvokedynamic) return tag == Tag::kInvokeDynamic;
  if (op == Bytecode::kInvokeinterface) return tag == Tag::kInterfaceMethodRef;
  return tag == Tag::kMethodRef ||
         (tag == Tag::kInterfaceMethodRef && op != Bytecode::kInvokevirtual &&
          context.subject().major_version >= classfile::kJava8);
}

bool CheckCall(Context& context, const Instruction& call) {
  if (!IsCallable(context, call.op, context.pool().tag(call.index))) {
    return FailConstant(context, call.index);
  }
  const auto [name, descriptor] = context.pool().Member(call.index);
  if (name.starts_with('<') &&
      (call.op != Bytecode::kInvokespecial || name != "<init>" || !descriptor.ends_with(")V"))) {
    return context.Fail("Illegal call to internal method");
  }
  if (call.op == Bytecode::kInvokeinterface &&
      call.value != classfile::ParameterSlots(descriptor) + 1) {
    return context.Fail("Inconsistent args count operand in invokeinterface");
  }
  return context.Spend(descriptor.size() / 8);
}

bool CheckClassOperand(Context& context, const Instruction& instruction) {
  if (context.pool().tag(instruction.index) != Tag::kClass) {
    return FailConstant(context, instruction.index);
  }
  const uint32_t dimensions = context.TypeOfConstant(instruction.index).dimensions();
  if (instruction.op == Bytecode::kNew && dimensions != 0) {
    return context.Fail("Illegal new instruction");
  }
  if (instruction.op == Bytecode::kAnewarray && dimensions == classfile::kMaxArrayDimensions) {
    return context.Fail("Illegal anewarray instruction, array has more than 255 dimensions");
  }
  if (instruction.op == Bytecode::kMultianewarray &&
      dimensions < static_cast<uint32_t>(instruction.value)) {
    return context.Fail("Illegal dimension in multianewarray instruction");
  }
  return true;
}

bool CheckOperands(Context& context, const Body& body, const Instruction& instruction) {
  const Bytecode op = instruction.op;
  const classfile::BytecodeInfo& info = InfoOf(op);
  switch (info.format) {
    case Format::kLocal:
    case Format::kIncrement: {
      const std::string_view value = info.pops.empty() ? info.pushes : info.pops;
      const int slots = value == "J" || value == "D" ? 2 : 1;
      return instruction.index + slots <= body.attribute.max_locals() ||
             context.Fail("Illegal local variable number");
    }
    case Format::kConstant8: {
      const Type type = TypeOfLoadable(context, instruction.index);
      return (type != Type::kTop && type.is_wide() == (instruction.raw == Bytecode::kLdc2W)) ||
             FailConstant(context, instruction.index);
    }
    case Format::kConstant:
    case Format::kInterfaceCall:
    case Format::kDynamicCall:
    case Format::kMultiArray:
      if (classfile::IsInvoke(op)) return CheckCall(context, instruction);
      if (!classfile::IsFieldAccess(op)) return CheckClassOperand(context, instruction);
      return context.pool().tag(instruction.index) == Tag::kFieldRef ||
             FailConstant(context, instruction.index);
    default:
      return true;
  }
}

bool CheckInstructions(Context& context, Body& body) {
  std::vector<Instruction> jumps;
  for (uint32_t bci = 0; bci < body.code.size();) {
    context.MoveTo(bci);
    std::string_view error;
    const std::optional<Instruction> instruction = classfile::DecodeChecked(body.code, bci, error);
    if (!instruction) return context.Fail(error);
    if (!CheckOperands(context, body, *instruction)) return false;
    if (IsBranch(instruction->op)) jumps.push_back(*instruction);
    body.has_subroutines |= instruction->op == Bytecode::kJsr;
    body.marks[bci] = Body::kInstruction;
    bci += instruction->length;
  }
  for (const Instruction& jump : jumps) {
    context.MoveTo(jump.bci);
    ForEachTarget(jump, [&](uint32_t target) {
      if (!body.Has(target, Body::kInstruction)) context.Fail("Illegal target of jump or branch");
      body.marks[target] |= Body::kJumpTarget;
    });
  }
  return context.Spend(body.code.size());
}

bool CheckHandler(Context& context, Body& body, classfile::ExceptionHandler entry) {
  if (entry.start >= entry.end || !body.Has(entry.start, Body::kInstruction) ||
      (entry.end != body.code.size() && !body.Has(entry.end, Body::kInstruction))) {
    return context.FailFormat("Illegal exception table range");
  }
  if (!body.Has(entry.handler, Body::kInstruction)) {
    return context.FailFormat("Illegal exception table handler");
  }
  context.MoveTo(entry.handler);
  if (body.attribute.max_stack() == 0) return context.Fail("Operand stack overflow");
  const Type throwable = context.TypeOfClass("java/lang/Throwable");
  Type caught = throwable;
  if (entry.catch_type != 0) {
    if (context.pool().tag(entry.catch_type) != Tag::kClass) {
      return FailConstant(context, entry.catch_type);
    }
    caught = context.TypeOfConstant(entry.catch_type);
  }
  if (!context.IsAssignable(caught, throwable)) {
    return context.Fail(
        Cat("Catch type is not a subclass of Throwable in exception handler ", entry.handler),
        Cat("Type ", context.Describe(caught), " is not assignable to 'java/lang/Throwable'"));
  }
  body.marks[entry.start] |= Body::kStartsTry;
  body.marks[entry.handler] |= Body::kJumpTarget;
  body.handlers.push_back({entry.start, entry.end, entry.handler, caught});
  return true;
}

}  // namespace

Type TypeOfLoadable(Context& context, uint16_t index) {
  switch (context.pool().tag(index)) {
    case Tag::kInteger:
      return Type::kInt;
    case Tag::kFloat:
      return Type::kFloat;
    case Tag::kLong:
      return Type::kLong;
    case Tag::kDouble:
      return Type::kDouble;
    case Tag::kString:
      return context.TypeOfClass("java/lang/String");
    case Tag::kClass:
      if (context.subject().major_version < classfile::kJava5) return Type::kTop;
      return context.TypeOfClass("java/lang/Class");
    case Tag::kMethodHandle:
      return context.TypeOfClass("java/lang/invoke/MethodHandle");
    case Tag::kMethodType:
      return context.TypeOfClass("java/lang/invoke/MethodType");
    case Tag::kDynamic:
      return context.TypeOfDescriptor(context.pool().Member(index).descriptor);
    default:
      return Type::kTop;
  }
}

std::optional<Body> CheckStructure(Context& context, const Method& method) {
  const classfile::CodeAttribute attribute = method.bytecode();
  Body body{method, attribute, attribute.code(), std::vector<uint8_t>(attribute.code().size())};
  if (body.code.empty()) context.FailFormat("Empty code");
  if (method.argument_slots > attribute.max_locals()) {
    context.FailFormat("Arguments can't fit into locals");
  }
  if (!CheckInstructions(context, body)) return std::nullopt;
  for (size_t i = 0; i < attribute.handler_count(); ++i) {
    if (!CheckHandler(context, body, attribute.handler(i))) return std::nullopt;
  }
  return body;
}

}  // namespace gangway::verifier
