// The part of MethodBuilder that translates the bytecodes which name a constant, a field or a
// class.
#include "interp/translate/method_builder.h"
#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/fields.h"

namespace gangway::interp {
namespace {

using classfile::SlotCount;
using classfile::Tag;
using classfile::TypeOf;

void KnowExactly(StackValue& value, Class* type) {
  value.exact_class = type;
  value.is_non_null = type != nullptr;
}

}  // namespace

// Gives nothing if the reference must be left to the Link handler.
std::optional<Linkage> MethodBuilder::TryLink(const Decoded& bytecode) {
  if (!translation_.optimizes()) return {};
  return TryLinkAt(translation_.thread, method_, bytecode.bci);
}

// Without a linkage, it emits an unlinked instruction. `form` is any op with the same size and the
// same use of registers as those that linking may choose.
Node& MethodBuilder::EmitLinked(const std::optional<Linkage>& linkage, Op form, Reg a, Reg b,
                                Reg c) {
  GW_ASSERT(!linkage || linkage->info().size == InfoOf(form).size);
  Node& node = emitter_.Emit(linkage ? linkage->op : form, Here(), a, b, c);
  node.is_unlinked = !linkage;
  if (linkage) CopyImmediates(*linkage, node.operands);
  return node;
}

void MethodBuilder::LoadConstant(const Decoded& bytecode) {
  Tag tag = pool_.tag(bytecode.index);
  if (tag == Tag::kInteger || tag == Tag::kFloat) {
    stack_.Push(StackValue::Of(pool_.Bits32(bytecode.index)));
    if (tag == Tag::kFloat) stack_.Top(1)[0].type = BasicType::kFloat;
    return;
  }
  if (tag == Tag::kLong || tag == Tag::kDouble) {
    stack_.Push(StackValue::Of(pool_.Bits64(bytecode.index)), 2);
    if (tag == Tag::kDouble) stack_.Top(2)[0].type = BasicType::kDouble;
    return;
  }
  const BasicType type = tag == Tag::kDynamic ? TypeOf(pool_.Member(bytecode.index).descriptor[0])
                                              : BasicType::kReference;
  EmitLinked(TryLink(bytecode), Op::kGetStaticRef, stack_.PushResult(SlotCount(type))).type = type;
  const Universe& universe = translation_.thread.universe();
  if (tag == Tag::kString) KnowExactly(stack_.Top(1)[0], universe.string_class);
  if (tag == Tag::kClass) KnowExactly(stack_.Top(1)[0], universe.class_class);
}

void MethodBuilder::AccessField(const Decoded& bytecode) {
  BasicType type = TypeOf(pool_.Member(bytecode.index).descriptor[0]);
  int slots = SlotCount(type);
  std::optional<Linkage> linkage = TryLink(bytecode);
  if (bytecode.op == Bytecode::kPutstatic) {
    EmitLinked(linkage, AccessOp(Access::kPutStatic, type), stack_.PopRegister(slots));
    return;
  }
  if (bytecode.op == Bytecode::kPutfield) {
    Reg value = stack_.PopRegister(slots);
    EmitLinked(linkage, AccessOp(Access::kPutField, type), value, stack_.PopRegister());
    return;
  }
  if (bytecode.op == Bytecode::kGetfield) {
    Reg object = stack_.PopRegister();
    EmitLinked(linkage, AccessOp(Access::kGetField, type), stack_.PushResult(slots), object).type =
        type;
  } else if (!linkage || !FoldStatic(*linkage)) {
    EmitLinked(linkage, AccessOp(Access::kGetStatic, type), stack_.PushResult(slots)).type = type;
  }
  stack_.Top(slots)[0].is_boolean |= type == BasicType::kBoolean;
}

// Uses the value of a static final field that can no longer change. False if it is not one.
bool MethodBuilder::FoldStatic(const Linkage& linkage) {
  const Field& field = *linkage.field;
  if (!NeverChanges(field)) return false;
  JavaThread& thread = translation_.thread;
  Slot value = GetValue(thread, MirrorOf(thread, *field.holder), field.offset, field.type);
  if (field.type != BasicType::kReference || value.reference == nullptr) {
    stack_.Push(StackValue::Of(value.bits), SlotCount(field.type));
    return true;
  }
  // The object may move, but it keeps its class, and the field keeps that loaded.
  EmitLinked(linkage, linkage.op, stack_.PushResult());
  KnowExactly(stack_.Top(1)[0], &thread.ClassOf(value.reference));
  return true;
}

void MethodBuilder::Allocate(const Decoded& bytecode) {
  std::optional<Linkage> linkage;
  if (bytecode.op == Bytecode::kNewarray) {
    linkage = LinkNewArray(
        translation_.thread.universe().ArrayOfType(classfile::NewArrayElement(bytecode.value)));
  } else {
    linkage = TryLink(bytecode);
  }
  if (bytecode.op == Bytecode::kNew) {
    EmitLinked(linkage, Op::kNew, stack_.PushResult());
  } else if (bytecode.op == Bytecode::kMultianewarray) {
    stack_.SendHome(bytecode.value);
    stack_.Drop(bytecode.value);
    Reg first = stack_.PushResult();
    Node& node = EmitLinked(linkage, Op::kNewMultiArray, first, first + bytecode.value, first);
    ListArguments(graph_, node, Cat("(", std::string(bytecode.value, 'I'), ")"), false);
  } else {
    Reg length = stack_.PopRegister();
    EmitLinked(linkage, Op::kNewArray, stack_.PushResult(), length);
  }
  StackValue& result = stack_.Top(1)[0];
  result.is_non_null = true;
  if (linkage) result.exact_class = linkage->type;
}

void MethodBuilder::CheckType(const Decoded& bytecode) {
  std::optional<Linkage> linkage = TryLink(bytecode);
  StackValue value = stack_.Top(1)[0];
  bool is_known = value.is_constant() || (linkage && value.exact_class != nullptr);
  bool is_instance =
      is_known && !value.is_constant() && value.exact_class->IsSubtypeOf(*linkage->type);
  if (bytecode.op == Bytecode::kCheckcast) {
    if (value.is_constant() || is_instance) return;
    EmitLinked(linkage, Op::kCastToClass, kNoReg, value.reg);
    if (linkage && linkage->type->Is(classfile::kAccFinal) && !linkage->type->is_array() &&
        value.is_non_null) {
      stack_.Top(1)[0].exact_class = linkage->type;
    }
    return;
  }
  stack_.Drop(1);
  if (is_known) return stack_.Push(StackValue::Of(is_instance));
  EmitLinked(linkage, Op::kIsSubclass, stack_.PushResult(), value.reg);
  stack_.Top(1)[0].is_boolean = true;
}

}  // namespace gangway::interp
