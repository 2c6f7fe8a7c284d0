#include "interp/translate/binding.h"

#include "runtime/jdk/boxing.h"
#include "runtime/jdk/invoke/call_sites.h"
#include "runtime/jdk/natives/registry.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/dispatch.h"
#include "runtime/link/resolve/finalization.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"

namespace gangway::interp {
namespace {

using classfile::Bytecode;
using classfile::Tag;

struct Request {
  Class& holder() const { return *from.holder; }

  JavaThread& thread;
  Method& from;
  const classfile::Instruction& bytecode;
  Effort effort;
};

// A static method or a constructor runs only once its class is initialised, or
// in the thread that initialises it.
Class* Awaited(const Request& request, Class& type) {
  const Method& from = request.from;
  bool is_implied = from.holder == &type && (from.is_static() || from.is_constructor()) &&
                    type.state.load() >= Class::State::kInitializing;
  return is_implied || type.is_initialized() ? nullptr : &type;
}

std::optional<Binding> BindField(const Request& request) {
  Bytecode op = request.bytecode.op;
  Field* field =
      ResolveFieldAccess(request.thread, request.from, op, request.bytecode.index, request.effort);
  if (field == nullptr) return {};
  Op family = Op::kGetFieldBoolean;
  if (op == Bytecode::kGetstatic) family = Op::kGetStaticBoolean;
  if (op == Bytecode::kPutfield)
    family = field->is_volatile() ? Op::kPutVolatileBoolean : Op::kPutFieldBoolean;
  if (op == Bytecode::kPutstatic)
    family = field->is_volatile() ? Op::kPutVolatileStaticBoolean : Op::kPutStaticBoolean;
  Binding binding{.op = ForStorage(family, field->type), .field = field};
  binding.immediates.k = static_cast<int32_t>(field->offset);
  if (field->is_static()) {
    binding.immediates.wide = RootSlot(request.thread, field->holder->mirror);
    binding.awaits = Awaited(request, *field->holder);
  }
  return binding;
}

Binding OfType(Op op, Class& type, uint32_t detail) {
  Binding binding{.op = op, .type = &type};
  binding.immediates.k = static_cast<int32_t>(type.id);
  binding.immediates.l = static_cast<int32_t>(detail);
  return binding;
}

std::optional<Binding> BindNew(const Request& request, Class& type) {
  bool is_mirror = type.shape.kind == gc::ShapeKind::kExtended;
  if (is_mirror || type.Is(classfile::kAccAbstract | classfile::kAccInterface)) {
    if (request.effort == Effort::kFull)
      Throw(request.thread, is_mirror ? kIllegalAccessError : kInstantiationError, type.JavaName());
    return {};
  }
  Binding binding = OfType(Op::kNew, type, type.shape.size);
  binding.awaits = Awaited(request, type);
  return binding;
}

std::optional<Binding> BindType(const Request& request) {
  JavaThread& thread = request.thread;
  Class* type = ResolveClass(thread, request.holder(), request.bytecode.index, request.effort);
  if (type == nullptr) return {};
  // The ops of a type test come in this order.
  int test = type->depth < Class::kDisplaySize ? 0 : type->is_interface() ? 1 : 2;
  switch (request.bytecode.op) {
    case Bytecode::kNew:
      return BindNew(request, *type);
    case Bytecode::kCheckcast:
      return OfType(Op::kCastToClass + test, *type, type->depth);
    case Bytecode::kInstanceof:
      return OfType(Op::kIsSubclass + test, *type, type->depth);
    case Bytecode::kAnewarray:
      type =
          request.effort == Effort::kFull ? ArrayClassOf(thread, *type) : type->array_class.get();
      if (type == nullptr) return {};
      return BindNewArray(*type);
    case Bytecode::kMultianewarray:
      return OfType(Op::kNewMultiArray, *type, type->id);
    default: {
      Binding binding{.op = Op::kLoadRoot, .type = type};
      binding.immediates.wide = RootSlot(thread, type->mirror);
      return binding;
    }
  }
}

std::optional<Binding> BindConstant(const Request& request) {
  JavaThread& thread = request.thread;
  Class& holder = request.holder();
  uint16_t index = request.bytecode.index;
  if (holder.pool().tag(index) == Tag::kClass) return BindType(request);
  uint32_t offset = holder.resolved.get()[index].load(std::memory_order_relaxed);
  Object* constant = request.effort == Effort::kFull
                         ? ResolveConstant(thread, holder, index)
                         : GetField<Object*>(thread, MirrorOf(thread, holder), offset);
  if (constant == nullptr && (request.effort == Effort::kIfLoaded || thread.has_exception()))
    return {};
  Binding binding{.op = Op::kGetStaticRef};
  if (holder.pool().tag(index) == Tag::kDynamic &&
      classfile::TypeOf(holder.pool().Member(index).descriptor[0]) != BasicType::kReference) {
    Slot value{};
    Unbox(thread, constant, value);
    binding.op = Op::kConstWide;
    binding.immediates.wide = value.bits;
    return binding;
  }
  binding.immediates.k = static_cast<int32_t>(offset);
  binding.immediates.wide = RootSlot(thread, holder.mirror);
  return binding;
}

std::optional<Binding> BindLinkedSite(const Request& request) {
  const classfile::Instruction& bytecode = request.bytecode;
  // A twin shares its sites with the constructor that it copies.
  Method& from = request.from.Has(Method::kFinalizingCopy)
                     ? *request.holder().FindMethodLike(request.from)
                     : request.from;
  const LinkedSite* site = request.effort == Effort::kFull
                               ? LinkSite(request.thread, from, bytecode.bci, bytecode.index)
                               : FindLinkedSite(request.thread, from, bytecode.bci, bytecode.index);
  if (site == nullptr) return {};
  if (site->appendix == 0) return BindDirectCall(request.thread, *site->target, false);
  Binding binding{.op = Op::kCallWithAppendix, .method = site->target, .frame_shift = 1};
  binding.immediates.pointer = request.thread.heap->roots().slot(site->appendix);
  return binding;
}

std::optional<Binding> BindConstructor(const Request& request, Method& constructor) {
  if (Method* target = ConstructorToCall(request.thread, request.from, constructor))
    return BindDirectCall(request.thread, *target, false);
  if (request.effort == Effort::kFull) ThrowOutOfMemory(request.thread, "Metaspace");
  return {};
}

std::optional<Binding> BindCall(const Request& request) {
  Bytecode op = request.bytecode.op;
  Polymorphic kind = ClassifyCall(request.holder(), request.bytecode.index);
  // Under another opcode the call has no receiver to check, and fails to resolve.
  if (op !=
      (kind <= Polymorphic::kInvokeBasic ? Bytecode::kInvokevirtual : Bytecode::kInvokestatic))
    kind = Polymorphic::kNo;
  switch (kind) {
    case Polymorphic::kNo:
      break;
    case Polymorphic::kLinkedByLibrary:
      return BindLinkedSite(request);
    case Polymorphic::kInvokeBasic:
      return Binding{.op = Op::kCallHandle};
    case Polymorphic::kLinkToStatic:
    case Polymorphic::kLinkToSpecial:
      return Binding{.op = Op::kCallMember, .frame_shift = -1};
    case Polymorphic::kLinkToVirtual:
    case Polymorphic::kLinkToInterface:
      return Binding{.op = Op::kCallVirtualMember, .frame_shift = -1};
  }
  Method* method =
      ResolveCall(request.thread, request.from, op, request.bytecode.index, request.effort);
  if (method == nullptr) return {};
  if (method->is_constructor()) return BindConstructor(request, *method);
  if (op == Bytecode::kInvokestatic || op == Bytecode::kInvokespecial ||
      IsStaticallyBound(*method)) {
    Binding binding = BindDirectCall(request.thread, *method, !method->is_static());
    if (method->is_static()) binding.awaits = Awaited(request, *method->holder);
    return binding;
  }
  Binding binding{.op = method->holder->is_interface() ? Op::kCallInterface : Op::kCallVirtual,
                  .method = method};
  binding.immediates.method = request.thread.OffsetOf(method);
  return binding;
}

}  // namespace

std::optional<Binding> Bind(JavaThread& thread, Method& from,
                            const classfile::Instruction& bytecode, Effort effort) {
  Request request{thread, from, bytecode, effort};
  switch (bytecode.op) {
    case Bytecode::kGetfield:
    case Bytecode::kPutfield:
    case Bytecode::kGetstatic:
    case Bytecode::kPutstatic:
      return BindField(request);
    case Bytecode::kInvokevirtual:
    case Bytecode::kInvokespecial:
    case Bytecode::kInvokestatic:
    case Bytecode::kInvokeinterface:
      return BindCall(request);
    case Bytecode::kInvokedynamic:
      return BindLinkedSite(request);
    case Bytecode::kLdc:
      return BindConstant(request);
    default:
      return BindType(request);
  }
}

Binding BindDirectCall(JavaThread& thread, Method& method, bool checks_null) {
  LeafFunction leaf = LeafOf(method);
  Binding binding{.op = (leaf != nullptr ? Op::kCallLeaf : Op::kCall) + (checks_null ? 1 : 0),
                  .method = &method};
  binding.immediates.wide = std::bit_cast<uint64_t>(leaf);
  binding.immediates.method = thread.OffsetOf(&method);
  return binding;
}

Binding BindNewArray(Class& array_class) {
  return OfType(Op::kNewArray, array_class, array_class.shape.element_shift);
}

bool NeedsCode(Op op) {
  return op == Op::kCall || op == Op::kCallChecked || op == Op::kCallWithAppendix;
}

void CopyImmediates(const Binding& binding, const Instruction& instruction) {
  const Instruction& from = binding.immediates;
  for (char immediate : InfoOf(binding.op).immediates) {
    if (immediate == 'k') Patch(instruction.k, from.k);
    if (immediate == 'l') Patch(instruction.l, from.l);
    if (immediate == 'W') Patch(instruction.wide, from.wide);
    if (immediate == 'p') Patch(instruction.pointer, from.pointer);
  }
}

uint64_t RootSlot(JavaThread& thread, gc::RootId root) {
  return std::bit_cast<uint64_t>(thread.heap->roots().slot(root));
}

}  // namespace gangway::interp
