#include "interp/translate/method_builder.h"
#include "runtime/object/fields.h"

namespace gangway::interp {
namespace {

using classfile::SlotCount;
using classfile::Tag;
using classfile::TypeOf;

// Older class files may assign a final field anywhere in its class.
constexpr uint16_t kFirstVersionWithFixedFinals = 53;

bool NeverChanges(const Field& field) {
  const Class& holder = *field.holder;
  // System.in, out and err are final, and yet have setters.
  return field.Is(classfile::kAccFinal) && holder.is_initialized() &&
         holder.name() != "java/lang/System" &&
         (holder.major_version >= kFirstVersionWithFixedFinals || holder.Has(Class::kTrusted));
}

void KnowExactly(Operand& value, Class* type) {
  value.exact_class = type;
  value.is_non_null = type != nullptr;
}

}  // namespace

std::optional<Binding> MethodBuilder::TryBind(const Decoded& bytecode) {
  if (!translation_.optimizes()) return {};
  std::optional<Binding> binding = Bind(translation_.thread, method_, bytecode, Effort::kIfLoaded);
  if (binding && binding->awaits != nullptr) return {};
  return binding;
}

Node& MethodBuilder::EmitBound(const std::optional<Binding>& binding, Op form, int a, int b,
                               int c) {
  Node& node = emitter_.Emit(binding ? binding->op : form, Here(), a, b, c);
  node.is_unlinked = !binding;
  if (binding) CopyImmediates(*binding, node.operands);
  return node;
}

void MethodBuilder::LoadConstant(const Decoded& bytecode) {
  Tag tag = pool_.tag(bytecode.index);
  if (tag == Tag::kInteger || tag == Tag::kFloat)
    return stack_.Push(Operand::Of(pool_.Bits32(bytecode.index)));
  if (tag == Tag::kLong || tag == Tag::kDouble)
    return stack_.Push(Operand::Of(pool_.Bits64(bytecode.index)), 2);
  int slots =
      tag == Tag::kDynamic ? SlotCount(TypeOf(pool_.Member(bytecode.index).descriptor[0])) : 1;
  EmitBound(TryBind(bytecode), Op::kGetStaticRef, stack_.PushResult(slots));
  const Universe& universe = translation_.thread.universe();
  if (tag == Tag::kString) KnowExactly(stack_.Top(1)[0], universe.string_class);
  if (tag == Tag::kClass) KnowExactly(stack_.Top(1)[0], universe.class_class);
}

void MethodBuilder::AccessField(const Decoded& bytecode) {
  BasicType type = TypeOf(pool_.Member(bytecode.index).descriptor[0]);
  int slots = SlotCount(type);
  std::optional<Binding> binding = TryBind(bytecode);
  if (bytecode.op == Bytecode::kPutstatic) {
    EmitBound(binding, ForStorage(Op::kPutStaticBoolean, type), stack_.PopRegister(slots));
    return;
  }
  if (bytecode.op == Bytecode::kPutfield) {
    int value = stack_.PopRegister(slots);
    EmitBound(binding, ForStorage(Op::kPutFieldBoolean, type), value, stack_.PopRegister());
    return;
  }
  if (bytecode.op == Bytecode::kGetfield) {
    int object = stack_.PopRegister();
    EmitBound(binding, ForStorage(Op::kGetFieldBoolean, type), stack_.PushResult(slots), object);
  } else if (!binding || !FoldStatic(*binding)) {
    EmitBound(binding, ForStorage(Op::kGetStaticBoolean, type), stack_.PushResult(slots));
  }
  stack_.Top(slots)[0].is_boolean |= type == BasicType::kBoolean;
}

bool MethodBuilder::FoldStatic(const Binding& binding) {
  const Field& field = *binding.field;
  if (!NeverChanges(field)) return false;
  JavaThread& thread = translation_.thread;
  Slot value = GetValue(thread, MirrorOf(thread, *field.holder), field.offset, field.type);
  if (field.type != BasicType::kReference || value.reference == nullptr) {
    stack_.Push(Operand::Of(value.bits), SlotCount(field.type));
    return true;
  }
  // The object may move, but it keeps its class, and the field keeps that loaded.
  EmitBound(binding, binding.op, stack_.PushResult());
  KnowExactly(stack_.Top(1)[0], &thread.ClassOf(value.reference));
  return true;
}

void MethodBuilder::Allocate(const Decoded& bytecode) {
  std::optional<Binding> binding;
  if (bytecode.op == Bytecode::kNewarray) {
    binding = BindNewArray(
        translation_.thread.universe().ArrayOfType(classfile::NewArrayElement(bytecode.value)));
  } else {
    binding = TryBind(bytecode);
  }
  if (bytecode.op == Bytecode::kNew) {
    EmitBound(binding, Op::kNew, stack_.PushResult());
  } else if (bytecode.op == Bytecode::kMultianewarray) {
    stack_.Settle(bytecode.value);
    stack_.Drop(bytecode.value);
    int first = stack_.PushResult();
    Node& node = EmitBound(binding, Op::kNewMultiArray, first, first + bytecode.value, first);
    ListArguments(graph_, node, Cat("(", std::string(bytecode.value, 'I'), ")"), false);
  } else {
    int length = stack_.PopRegister();
    EmitBound(binding, Op::kNewArray, stack_.PushResult(), length);
  }
  Operand& result = stack_.Top(1)[0];
  result.is_non_null = true;
  if (binding) result.exact_class = binding->type;
}

void MethodBuilder::CheckType(const Decoded& bytecode) {
  std::optional<Binding> binding = TryBind(bytecode);
  Operand value = stack_.Top(1)[0];
  bool is_known = value.is_constant() || (binding && value.exact_class != nullptr);
  bool is_instance =
      is_known && !value.is_constant() && value.exact_class->IsSubtypeOf(*binding->type);
  if (bytecode.op == Bytecode::kCheckcast) {
    if (value.is_constant() || is_instance) return;
    EmitBound(binding, Op::kCastToClass, 0, value.reg);
    if (binding && binding->type->Is(classfile::kAccFinal) && !binding->type->is_array() &&
        value.is_non_null) {
      stack_.Top(1)[0].exact_class = binding->type;
    }
    return;
  }
  stack_.Drop(1);
  if (is_known) return stack_.Push(Operand::Of(is_instance));
  EmitBound(binding, Op::kIsSubclass, stack_.PushResult(), value.reg);
  stack_.Top(1)[0].is_boolean = true;
}

}  // namespace gangway::interp
