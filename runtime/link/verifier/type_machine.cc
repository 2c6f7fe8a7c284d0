#include "runtime/link/verifier/type_machine.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "runtime/link/resolve/dispatch.h"

namespace gangway::verifier {

using classfile::Bytecode;

TypeMachine::TypeMachine(Context& context, const Body& body) : context_(context), body_(body) {
  const Method& method = body.method;
  frame_.this_uninitialized = method.is_constructor() && context.subject().super != nullptr;
  if (!method.is_static()) {
    frame_.locals.push_back(frame_.this_uninitialized ? Type::kUninitializedThis : context.self());
  }
  for (const std::string_view parameter : classfile::Parameters(method.descriptor())) {
    SetLocal(frame_.locals.size(), context.TypeOfDescriptor(parameter));
  }
}

void TypeMachine::Push(Type type) {
  frame_.stack.push_back(type);
  if (type.is_wide()) frame_.stack.emplace_back(Type::kSecondHalf);
  if (frame_.stack.size() > body_.attribute.max_stack()) {
    context_.Fail("Operand stack overflow", "Exceeded max stack size.");
  }
}

Type TypeMachine::PopAny() {
  if (frame_.stack.empty()) {
    context_.Fail("Operand stack underflow", "Attempt to pop empty stack.");
    return Type::kTop;
  }
  const Type top = frame_.stack.back();
  frame_.stack.pop_back();
  return top == Type::kSecondHalf ? PopAny() : top;
}

Type TypeMachine::Pop(Type expected, std::string_view summary) {
  const Type found = PopAny();
  if (!context_.IsAssignable(found, expected)) {
    FailOperand(found, context_.Describe(expected), summary);
  }
  return found;
}

void TypeMachine::FailOperand(Type found, std::string_view expected, std::string_view summary) {
  context_.Fail(summary, Cat("Type ", context_.Describe(found), " (current frame, stack[",
                             frame_.stack.size(), "]) is not assignable to ", expected));
}

void TypeMachine::Execute(const Instruction& instruction) {
  const Bytecode op = instruction.op;
  const classfile::BytecodeInfo& info = InfoOf(op);
  const auto within = [op](Bytecode first, Bytecode last) { return op >= first && op <= last; };
  if (within(Bytecode::kIload, Bytecode::kAload)) {
    return Push(CheckLocal(instruction.index, info.pushes[0]));
  }
  if (within(Bytecode::kIstore, Bytecode::kAstore)) {
    return StoreLocal(instruction.index, info.pops[0]);
  }
  if (within(Bytecode::kIaload, Bytecode::kSastore)) return AccessArray(op);
  if (within(Bytecode::kPop, Bytecode::kSwap)) return Shuffle(info);
  if (within(Bytecode::kIreturn, Bytecode::kReturn)) return Return(op);
  if (IsFieldAccess(op)) return AccessField(instruction);
  if (IsInvoke(op)) return Call(instruction);
  switch (op) {
    case Bytecode::kJsr:
    case Bytecode::kRet:
      return;
    case Bytecode::kAconstNull:
      return Push(Type::kNull);
    case Bytecode::kLdc:
      return Push(TypeOfLoadable(context_, instruction.index));
    case Bytecode::kIinc:
      CheckLocal(instruction.index, 'I');
      return;
    case Bytecode::kNew:
      // A lambda's class has no constructor to call: its factory sets the fields of a new object.
      if (is_generated() && instruction.index == context_.subject().this_index)
        return Push(context_.self());
      return New(instruction.bci);
    case Bytecode::kNewarray:
      Pop(Type::kInt);
      return Push(Type::ArrayOf(classfile::NewArrayElement(instruction.value)));
    case Bytecode::kAnewarray: {
      Pop(Type::kInt);
      const Type element = context_.TypeOfConstant(instruction.index);
      return Push(element.WithDimensions(element.dimensions() + 1));
    }
    case Bytecode::kMultianewarray:
      for (int i = 0; i < instruction.value; ++i) Pop(Type::kInt);
      return Push(context_.TypeOfConstant(instruction.index));
    case Bytecode::kArraylength:
      if (const Type array = PopAny(); array != Type::kNull && !array.is_array()) {
        FailOperand(array, "an array", "Bad type on operand stack in arraylength");
      }
      return Push(Type::kInt);
    case Bytecode::kAthrow:
      Pop(context_.TypeOfClass("java/lang/Throwable"));
      return;
    case Bytecode::kCheckcast:
      Pop(kObjectType);
      return Push(context_.TypeOfConstant(instruction.index));
    case Bytecode::kInstanceof:
      Pop(kObjectType);
      return Push(Type::kInt);
    default:
      return ExecuteByTable(info);
  }
}

// For the instructions that BytecodeInfo describes fully: they push at most a number, and where
// they take a reference, any will do.
void TypeMachine::ExecuteByTable(const classfile::BytecodeInfo& info) {
  for (size_t i = info.pops.size(); i-- > 0;) {
    if (info.pops[i] != 'A') {
      Pop(Type::Primitive(info.pops[i]));
    } else if (const Type found = PopAny(); !found.is_reference()) {
      FailOperand(found, "reference type");
    }
  }
  for (const char letter : info.pushes) Push(Type::Primitive(letter));
}

// For pop, dup, swap and their variants.
void TypeMachine::Shuffle(const classfile::BytecodeInfo& info) {
  std::vector<Type>& stack = frame_.stack;
  const size_t count = info.pops.size();
  if (stack.size() < count) {
    context_.Fail("Operand stack underflow", "Attempt to pop empty stack.");
    return;
  }
  std::array<Type, 4> taken;
  std::copy(stack.end() - static_cast<ptrdiff_t>(count), stack.end(), taken.begin());
  stack.resize(stack.size() - count);
  // The slots move as one or two groups, and no group may begin inside a long or a double.
  const size_t upper_group = info.pushes.empty() ? 0 : info.pushes[0] - '1';
  for (size_t i = 0; i < count; ++i) {
    if (taken[i] == Type::kTop || (taken[i] == Type::kSecondHalf && (i == 0 || i == upper_group))) {
      return FailOperand(taken[i], "category1 type");
    }
  }
  for (const char digit : info.pushes) {
    if (taken[digit - '1'] != Type::kSecondHalf) Push(taken[digit - '1']);
  }
}

// Gives the type of a local, which must fit `letter`, as BytecodeInfo::pushes has it.
Type TypeMachine::CheckLocal(uint16_t index, char letter) {
  const Type found = frame_.local(index);
  if (letter == 'A' ? !found.is_reference() : found != Type::Primitive(letter)) {
    context_.Fail(
        "Bad local variable type",
        Cat("Type ", context_.Describe(found), " (current frame, locals[", index,
            "]) is not assignable to ",
            letter == 'A' ? "reference type" : context_.Describe(Type::Primitive(letter))));
  }
  return found;
}

void TypeMachine::StoreLocal(uint16_t index, char letter) {
  const Type value = letter == 'A' ? PopAny() : Pop(Type::Primitive(letter));
  if (letter == 'A' && !value.is_reference() && value.kind() != Type::kReturnAddress) {
    FailOperand(value, "reference type");
  }
  SetLocal(index, value);
}

void TypeMachine::SetLocal(size_t index, Type type) {
  if (frame_.local(index) == type) return;
  std::vector<Type>& locals = EditFrame().locals;
  const size_t end = index + (type.is_wide() ? 2 : 1);
  if (end > locals.size()) {
    context_.Spend(end - locals.size());
    locals.resize(end);
  }
  if (index > 0 && locals[index - 1].is_wide()) locals[index - 1] = Type::kTop;
  locals[end - 1] = Type::kTop;
  locals[index] = type;
}

void TypeMachine::AccessArray(Bytecode op) {
  const BasicType element = classfile::ArrayElementOf(op);
  const bool of_references = element == BasicType::kReference;
  const bool store = InfoOf(op).pushes.empty();
  // aastore checks the class of its value when it runs.
  const Type value = of_references ? kObjectType : Type::Primitive(DescriptorOf(element));
  if (store) Pop(value);
  Pop(Type::kInt);
  const Type array = PopAny();
  const Type expected = of_references ? kObjectType.WithDimensions(1) : Type::ArrayOf(element);
  if (!context_.IsAssignable(array, expected) &&
      (element != BasicType::kByte || array != Type::ArrayOf(BasicType::kBoolean))) {
    return FailOperand(array, context_.Describe(expected), Cat(kBadOperand, " in ", NameOf(op)));
  }
  if (store) return;
  if (!of_references) return Push(value);
  Push(array == Type::kNull ? array : array.WithDimensions(array.dimensions() - 1));
}

void TypeMachine::Return(Bytecode op) {
  const std::string_view result = classfile::ReturnDescriptor(body_.method.descriptor());
  if ((op == Bytecode::kReturn) != (result == "V")) {
    context_.Fail(result == "V" ? "Method does not expect a return value"
                                : "Method expects a return value");
  } else if (op != Bytecode::kReturn) {
    const char letter = InfoOf(op).pops[0];
    const Type found = Pop(letter == 'A' ? kObjectType : Type::Primitive(letter));
    const Type declared = context_.TypeOfDescriptor(result);
    if (!context_.IsAssignable(found, declared)) {
      FailOperand(found, Cat(context_.Describe(declared), " (from method signature)"),
                  "Bad return type");
    }
  } else if (frame_.this_uninitialized && body_.method.is_constructor()) {
    context_.Fail("Constructor must call super() or this() before return");
  }
}

// An uninitialised object that this instruction has made earlier, in a loop, has the same type as
// the new one. It must not be taken for that.
void TypeMachine::New(uint32_t bci) {
  const Type fresh(Type::kUninitialized, bci);
  context_.Spend(frame_.locals.size() + frame_.stack.size());
  if (std::ranges::count(frame_.stack, fresh) != 0) {
    context_.Fail("Uninitialized object exists on backward branch");
  }
  if (std::ranges::count(frame_.locals, fresh) != 0) {
    std::ranges::replace(EditFrame().locals, fresh, Type());
  }
  Push(fresh);
}

void TypeMachine::AccessField(const Instruction& instruction) {
  const auto [name, descriptor] = context_.pool().Member(instruction.index);
  const Type owner = context_.TypeOfConstant(context_.pool().Owner(instruction.index));
  const Type value = context_.TypeOfDescriptor(descriptor);
  const Bytecode op = instruction.op;
  const bool store = op == Bytecode::kPutfield || op == Bytecode::kPutstatic;
  if (owner.is_array()) context_.Fail("Expecting reference to class in field instruction");
  if (store) Pop(value);
  if (op == Bytecode::kGetfield || op == Bytecode::kPutfield) {
    // A constructor may set its own class's fields before it calls another.
    if (store && !frame_.stack.empty() && frame_.stack.back() == Type::kUninitializedThis &&
        owner == context_.self() && context_.Spend(context_.subject().fields.size()) &&
        context_.subject().FindField(name, descriptor) != nullptr) {
      frame_.stack.back() = owner;
    }
    CheckProtected(instruction, owner, Pop(owner));
  }
  if (!store) Push(value);
}

void TypeMachine::Call(const Instruction& instruction) {
  const auto [name, descriptor] = context_.pool().Member(instruction.index);
  const Bytecode op = instruction.op;
  const Type owner = op == Bytecode::kInvokedynamic || op == Bytecode::kInvokestatic
                         ? Type()
                         : context_.TypeOfConstant(context_.pool().Owner(instruction.index));
  const bool constructs = name == "<init>";
  const bool calls_super = op == Bytecode::kInvokespecial && !constructs && !is_accessor();
  if (calls_super) CheckSpecialOwner(instruction, owner);

  parameters_.clear();
  for (const std::string_view parameter : classfile::Parameters(descriptor)) {
    parameters_.push_back(context_.TypeOfDescriptor(parameter));
  }
  context_.Spend(parameters_.size());
  for (size_t i = parameters_.size(); i-- > 0;) Pop(parameters_[i]);

  if (constructs) {
    Construct(instruction, owner);
  } else if (calls_super) {
    Pop(context_.self());
  } else if (op == Bytecode::kInvokevirtual) {
    CheckProtected(instruction, owner, Pop(owner));
  } else if (op == Bytecode::kInvokeinterface || op == Bytecode::kInvokespecial) {
    Pop(owner);
  }
  const std::string_view result = classfile::ReturnDescriptor(descriptor);
  if (result != "V") Push(context_.TypeOfDescriptor(result));
}

// An invokespecial may name only this class, a superclass or a direct superinterface.
void TypeMachine::CheckSpecialOwner(const Instruction& instruction, Type owner) {
  const auto is_owner = [&](const Class* type) {
    return type != nullptr && context_.TypeOfClass(type->name()) == owner;
  };
  const Class& subject = context_.subject();
  if (owner == context_.self()) return;
  if (!context_.IsAssignable(context_.self(), owner)) {
    context_.Fail(
        "Bad invokespecial instruction: current class isn't assignable to reference class.");
  } else if (context_.pool().tag(instruction.index) == classfile::Tag::kInterfaceMethodRef &&
             !is_owner(subject.super) && std::ranges::none_of(subject.interfaces, is_owner)) {
    context_.Fail(
        "Bad invokespecial instruction: interface method reference is in an indirect "
        "superinterface.");
  }
}

void TypeMachine::Construct(const Instruction& instruction, Type owner) {
  const Type fresh = PopAny();
  Type made = context_.self();
  if (fresh == Type::kUninitializedThis) {
    const Class* super = context_.subject().super;
    if (owner != made && (super == nullptr || owner != context_.TypeOfClass(super->name()))) {
      return FailOperand(owner, "this class or its superclass", "Bad <init> method call");
    }
    frame_.this_uninitialized = false;
  } else if (fresh.kind() == Type::kUninitialized) {
    made = context_.TypeOfConstant(classfile::Decode(body_.code, fresh.id()).index);
    if (made != owner && !(is_accessor() && context_.IsAssignable(made, owner))) {
      return FailOperand(made, context_.Describe(owner), "Call to wrong <init> method");
    }
    CheckProtected(instruction, owner, made);
  } else {
    return FailOperand(fresh, "an uninitialized object", "Bad operand type when invoking <init>");
  }
  context_.Spend(frame_.locals.size() + frame_.stack.size());
  std::ranges::replace(frame_.stack, fresh, made);
  if (fresh == Type::kUninitializedThis || std::ranges::count(frame_.locals, fresh) != 0) {
    std::ranges::replace(EditFrame().locals, fresh, made);
  }
}

// A superclass's protected member, from another package, may be used only on
// instances of this class (JVMS 4.10.1.8).
void TypeMachine::CheckProtected(const Instruction& instruction, Type owner, Type receiver) {
  if (receiver == context_.self() || receiver == Type::kNull || context_.failed() ||
      is_accessor() || !context_.NamesSuperclass(owner)) {
    return;
  }
  const Class* named = context_.Load(owner);
  if (named == nullptr) return;
  const auto [name, descriptor] = context_.pool().Member(instruction.index);
  const Member* member = nullptr;
  if (IsFieldAccess(instruction.op)) {
    member = LookUpField(*named, name, descriptor);
  } else {
    member = LookUpMethod(*named, name, descriptor);
  }
  const Class& subject = context_.subject();
  if (member == nullptr || !member->Is(classfile::kAccProtected) ||
      member->holder->package.get() == subject.package.get()) {
    return;
  }
  if (receiver.is_array() && name == "clone") return;
  if (subject.is_interface() || !context_.IsAssignable(receiver, context_.self())) {
    FailOperand(receiver, context_.Describe(context_.self()),
                name == "<init>" ? std::string("Bad access to protected <init> method")
                                 : Cat("Bad access to protected data in ", NameOf(instruction.op)));
  }
}

}  // namespace gangway::verifier
