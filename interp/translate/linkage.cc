#include "interp/translate/linkage.h"

#include "runtime/classfile/versions.h"
#include "runtime/jdk/bindings/access.h"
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

// Gives `type`, unless it is sure to need no initialising when the instruction runs. That is so in
// its own static methods and constructors, which run only once it is initialised, or in the thread
// that is initialising it.
Class* Awaited(const Request& request, Class& type) {
  const Method& from = request.from;
  bool is_implied = from.holder == &type && (from.is_static() || from.is_constructor()) &&
                    type.state.load() >= Class::State::kInitializing;
  return is_implied || type.is_initialized() ? nullptr : &type;
}

std::optional<Linkage> LinkField(const Request& request) {
  Bytecode op = request.bytecode.op;
  Field* field =
      ResolveFieldAccess(request.thread, request.from, op, request.bytecode.index, request.effort);
  if (field == nullptr) return {};
  Access access = op == Bytecode::kGetstatic ? Access::kGetStatic : Access::kGetField;
  if (op == Bytecode::kPutfield)
    access = field->is_volatile() ? Access::kPutVolatile : Access::kPutField;
  if (op == Bytecode::kPutstatic)
    access = field->is_volatile() ? Access::kPutVolatileStatic : Access::kPutStatic;
  Linkage linkage(AccessOp(access, field->type));
  linkage.field = field;
  linkage.Set(kFieldOffset, field->offset);
  if (field->is_static()) {
    linkage.Set(kRoot, field->holder->mirror);
    linkage.awaits = Awaited(request, *field->holder);
  }
  return linkage;
}

// `key` is the immediate in which the op takes the class.
Linkage OfType(Op op, auto key, Class& type) {
  Linkage linkage(op);
  linkage.type = &type;
  linkage.Set(key, type.id);
  return linkage;
}

// Picks the quickest test that can tell instances of `type`.
Linkage LinkTypeTest(Class& type, bool is_cast) {
  Op op = is_cast ? Op::kCastToType : Op::kIsSubtype;
  if (type.depth < Class::kDisplaySize) {
    op = is_cast ? Op::kCastToClass : Op::kIsSubclass;
  } else if (type.is_interface()) {
    op = is_cast ? Op::kCastToInterface : Op::kImplements;
  }
  Linkage linkage = OfType(op, kClassId, type);
  linkage.Set(kClassDepth, type.depth);
  return linkage;
}

std::optional<Linkage> LinkNew(const Request& request, Class& type) {
  bool is_mirror = type.shape.kind == gc::ShapeKind::kExtended;
  if (is_mirror || type.Is(classfile::kAccAbstract | classfile::kAccInterface)) {
    if (request.effort == Effort::kFull)
      Throw(request.thread, is_mirror ? kIllegalAccessError : kInstantiationError, type.JavaName());
    return {};
  }
  Linkage linkage = OfType(Op::kNew, kClassId, type);
  linkage.Set(kObjectSize, type.shape.size);
  linkage.awaits = Awaited(request, type);
  return linkage;
}

std::optional<Linkage> LinkType(const Request& request) {
  JavaThread& thread = request.thread;
  Class* type = ResolveClass(thread, request.holder(), request.bytecode.index, request.effort);
  if (type == nullptr) return {};
  switch (request.bytecode.op) {
    case Bytecode::kNew:
      return LinkNew(request, *type);
    case Bytecode::kCheckcast:
    case Bytecode::kInstanceof:
      return LinkTypeTest(*type, request.bytecode.op == Bytecode::kCheckcast);
    case Bytecode::kAnewarray:
      type =
          request.effort == Effort::kFull ? ArrayClassOf(thread, *type) : type->array_class.get();
      if (type == nullptr) return {};
      return LinkNewArray(*type);
    case Bytecode::kMultianewarray:
      return OfType(Op::kNewMultiArray, kMultiArrayClass, *type);
    default: {
      GW_ASSERT(request.bytecode.op == Bytecode::kLdc);
      Linkage linkage(Op::kLoadRoot);
      linkage.type = type;
      linkage.Set(kRoot, type->mirror);
      return linkage;
    }
  }
}

std::optional<Linkage> LinkConstant(const Request& request) {
  JavaThread& thread = request.thread;
  Class& holder = request.holder();
  uint16_t index = request.bytecode.index;
  if (holder.pool().tag(index) == Tag::kClass) return LinkType(request);
  uint32_t offset = holder.resolved[index].load(std::memory_order_relaxed);
  Object* constant = request.effort == Effort::kFull
                         ? ResolveConstant(thread, holder, index)
                         : GetField<Object*>(thread, MirrorOf(thread, holder), offset);
  if (constant == nullptr && (request.effort == Effort::kIfLoaded || thread.has_exception()))
    return {};
  const NoSafepointScope no_safepoint(thread);
  if (holder.pool().tag(index) == Tag::kDynamic &&
      classfile::TypeOf(holder.pool().Member(index).descriptor[0]) != BasicType::kReference) {
    Slot value{};
    Unbox(thread, constant, value);
    Linkage linkage(Op::kConstWide);
    linkage.Set(kConstant64, value.bits);
    return linkage;
  }
  // The constant is kept in its class's mirror, like a static field.
  Linkage linkage(Op::kGetStaticRef);
  linkage.Set(kFieldOffset, offset);
  linkage.Set(kRoot, holder.mirror);
  return linkage;
}

// An invokedynamic or a signature-polymorphic call, whose target java.lang.invoke chooses.
std::optional<Linkage> LinkThroughLibrary(const Request& request) {
  const classfile::Instruction& bytecode = request.bytecode;
  // A finalizing copy shares its call sites with the constructor that it was copied from.
  Method& from = request.from.Has(Method::kFinalizingCopy)
                     ? *request.holder().FindMethodLike(request.from)
                     : request.from;
  const LinkedSite* site = request.effort == Effort::kFull
                               ? LinkSite(request.thread, from, bytecode.bci, bytecode.index)
                               : FindLinkedSite(request.thread, from, bytecode.bci, bytecode.index);
  if (site == nullptr) return {};
  if (site->appendix == 0) return LinkDirectCall(request.thread, *site->target, false);
  Linkage linkage(Op::kCallWithAppendix, site->target);
  linkage.frame_shift = 1;
  linkage.Set(kAppendix, site->appendix);
  return linkage;
}

std::optional<Linkage> LinkConstructor(const Request& request, Method& constructor) {
  if (Method* target = ConstructorToCall(request.thread, request.from, constructor))
    return LinkDirectCall(request.thread, *target, false);
  if (request.effort == Effort::kFull) ThrowOutOfMemory(request.thread, "Metaspace");
  return {};
}

// The last argument is a MemberName, which is not passed on.
Linkage LinkMemberCall(Op op) {
  Linkage linkage(op);
  linkage.frame_shift = -1;
  return linkage;
}

std::optional<Linkage> LinkCall(const Request& request) {
  Bytecode op = request.bytecode.op;
  Polymorphic kind = ClassifyCall(request.holder(), request.bytecode.index);
  // A signature-polymorphic method that is called with the wrong kind of invoke is treated as an
  // ordinary one, and so fails to resolve.
  const bool is_virtual =
      kind == Polymorphic::kLinkedByLibrary || kind == Polymorphic::kInvokeBasic;
  if (op != (is_virtual ? Bytecode::kInvokevirtual : Bytecode::kInvokestatic))
    kind = Polymorphic::kNo;
  switch (kind) {
    case Polymorphic::kNo:
      break;
    case Polymorphic::kLinkedByLibrary:
      return LinkThroughLibrary(request);
    case Polymorphic::kInvokeBasic:
      return Linkage(Op::kCallHandle);
    case Polymorphic::kLinkToStatic:
    case Polymorphic::kLinkToSpecial:
      return LinkMemberCall(Op::kCallMember);
    case Polymorphic::kLinkToVirtual:
    case Polymorphic::kLinkToInterface:
      return LinkMemberCall(Op::kCallVirtualMember);
  }
  Method* method =
      ResolveCall(request.thread, request.from, op, request.bytecode.index, request.effort);
  if (method == nullptr) return {};
  if (method->is_constructor()) return LinkConstructor(request, *method);
  if (op == Bytecode::kInvokestatic || op == Bytecode::kInvokespecial ||
      IsStaticallyBound(*method)) {
    Linkage linkage = LinkDirectCall(request.thread, *method, !method->is_static());
    if (method->is_static()) linkage.awaits = Awaited(request, *method->holder);
    return linkage;
  }
  Linkage linkage(method->holder->is_interface() ? Op::kCallInterface : Op::kCallVirtual, method);
  linkage.Set(kCallee, request.thread.OffsetOf(method));
  return linkage;
}

}  // namespace

std::optional<Linkage> LinkBytecode(JavaThread& thread, Method& from,
                                    const classfile::Instruction& bytecode, Effort effort) {
  if (effort == Effort::kFull) thread.MaybeSafepoint();
  Request request{thread, from, bytecode, effort};
  switch (bytecode.op) {
    case Bytecode::kGetfield:
    case Bytecode::kPutfield:
    case Bytecode::kGetstatic:
    case Bytecode::kPutstatic:
      return LinkField(request);
    case Bytecode::kInvokevirtual:
    case Bytecode::kInvokespecial:
    case Bytecode::kInvokestatic:
    case Bytecode::kInvokeinterface:
      return LinkCall(request);
    case Bytecode::kInvokedynamic:
      return LinkThroughLibrary(request);
    case Bytecode::kLdc:
      return LinkConstant(request);
    default:
      return LinkType(request);
  }
}

std::optional<Linkage> TryLinkAt(JavaThread& thread, Method& from, uint32_t bci) {
  std::optional<Linkage> linkage =
      LinkBytecode(thread, from, classfile::Decode(from.bytecode().code(), bci), Effort::kIfLoaded);
  return linkage && linkage->awaits == nullptr ? linkage : std::nullopt;
}

Linkage LinkDirectCall(JavaThread& thread, Method& method, bool checks_null) {
  LeafFunction leaf = LeafOf(method);
  const Op leaf_op = checks_null ? Op::kCallLeafChecked : Op::kCallLeaf;
  const Op plain_op = checks_null ? Op::kCallChecked : Op::kCall;
  Linkage linkage(leaf != nullptr ? leaf_op : plain_op, &method);
  if (leaf != nullptr) linkage.Set(kLeafFunction, leaf);
  linkage.Set(kCallee, thread.OffsetOf(&method));
  return linkage;
}

Op OpInPlaceOf(const Method& method) {
  static constexpr std::pair<jdk::AnyMethodBinding, Op> kOps[] = {
      {jdk::kMathMinOfInts, Op::kMinI},  {jdk::kMathMaxOfInts, Op::kMaxI},
      {jdk::kMathMinOfLongs, Op::kMinL}, {jdk::kMathMaxOfLongs, Op::kMaxL},
      {jdk::kMathSqrt, Op::kSqrtD},      {jdk::kFloatToRawBits, Op::kNop},
      {jdk::kFloatFromBits, Op::kNop},   {jdk::kDoubleToRawBits, Op::kNop},
      {jdk::kDoubleFromBits, Op::kNop},  {jdk::kReferenceReachabilityFence, Op::kKeepAlive},
  };
  if (!method.is_static() || method.holder->loader->kind != LoaderData::Kind::kBoot)
    return Op::kNone;
  for (const auto& [binding, op] : kOps) {
    if (Is(method, binding)) return op;
  }
  return Op::kNone;
}

bool NeverChanges(const Field& field) {
  // Older class files may assign a final field anywhere in its class.
  constexpr uint16_t kFirstVersionWithFixedFinals = classfile::kJava9;
  const Class& holder = *field.holder;
  // System.in, out and err are final, and yet have setters.
  return field.Is(classfile::kAccFinal) && holder.is_initialized() && !Is(holder, jdk::kSystem) &&
         (holder.major_version >= kFirstVersionWithFixedFinals || holder.Has(Class::kTrusted));
}

Linkage LinkNewArray(Class& array_class) { return OfType(Op::kNewArray, kClassId, array_class); }

bool NeedsCalleeCode(Op op) {
  return op == Op::kCall || op == Op::kCallChecked || op == Op::kCallWithAppendix;
}

}  // namespace gangway::interp
