// The part of Builder that replaces calls of the library by nodes. Wherever the library's method
// would throw, the code exits and the interpreter makes the call.

#include "jit/build/builder.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/object/fields.h"

namespace gangway::jit {
namespace {

using enum LibraryOperation;

std::optional<MachineOp> MachineOpOf(LibraryOperation operation) {
  switch (operation) {
      // clang-format off
    case kAbsolute:      return MachineOp::kAbsolute;
    case kFloor:         return MachineOp::kFloor;
    case kCeiling:       return MachineOp::kCeiling;
    case kNearest:       return MachineOp::kNearest;
    case kMultiplyHigh:  return MachineOp::kMultiplyHigh;
    case kBitCount:      return MachineOp::kBitCount;
    case kLeadingZeros:  return MachineOp::kLeadingZeros;
    case kTrailingZeros: return MachineOp::kTrailingZeros;
    case kReverseBytes:  return MachineOp::kReverseBytes;
    case kRotateLeft:    return MachineOp::kRotateLeft;
    default:             return {};
      // clang-format on
  }
}

Node* NewMachineOp(Graph& graph, MachineOp op, Type type, std::span<Node* const> inputs) {
  Node* node = graph.NewNode(Kind::kMachine, type, inputs);
  node->machine_op = op;
  if (op <= MachineOp::kTrailingZeros)
    node->facts = Facts::Between(0, 32 * SlotsOf(inputs[0]->type));
  return node;
}

}  // namespace

bool Builder::ReplaceCall(Method& target, Arguments arguments) {
  if (target.holder->loader->kind != LoaderData::Kind::kBoot) return false;
  zone_.Spend(64);
  const Type type = TypeOf(target.type);
  Node* result = nullptr;
  if (const Op op = interp::OpInPlaceOf(target); op == Op::kKeepAlive) {
    result = Add(graph_.NewNode(Kind::kKeepAlive, Type::kVoid, arguments));
  } else if (op == Op::kNop) {
    result = Add(NewMachineOp(graph_, IsFloating(type) ? MachineOp::kFromBits : MachineOp::kBitsOf,
                              type, arguments));
  } else if (op != Op::kNone) {
    result = Arithmetic(op, arguments[0], arguments.size() > 1 ? arguments[1] : nullptr);
  } else if (const std::optional<UnsafeAccess> access = UnsafeAccessOf(target)) {
    return AccessUnsafely(*access, target, arguments);
  } else if (const LibraryOperation operation = OperationOf(target); operation == kOwnBytecode) {
    return target.has_bytecode() && Inline(target, arguments);
  } else if (operation >= kAsciiTest) {
    result = OperateOnText(operation, target, arguments);
  } else if (operation != kNone) {
    result = Operate(operation, type, arguments);
  }
  if (result != nullptr) FinishCall(result);
  return result != nullptr;
}

// Null if the processor cannot do it.
Node* Builder::Operate(LibraryOperation operation, Type type, Arguments arguments) {
  auto pick = [&](Op for_int, Op for_long) { return type == Type::kInt ? for_int : for_long; };
  auto exactly = [&](Test overflows, Op op) {
    Require({overflows, true, arguments[0], arguments[1]});
    return Arithmetic(op, arguments[0], arguments[1]);
  };
  switch (operation) {
    case kAddExact:
      return exactly(Test::kOverflowsAdding, pick(Op::kAddI, Op::kAddL));
    case kSubtractExact:
      return exactly(Test::kOverflowsSubtracting, pick(Op::kSubI, Op::kSubL));
    case kMultiplyExact:
      return exactly(Test::kOverflowsMultiplying, pick(Op::kMulI, Op::kMulL));
    case kGetClass: {
      if (const Facts facts = simplifier_.FactsOf(arguments[0]); facts.is_exact)
        return MirrorOf(*facts.type);
      Node* mirror = graph_.NewNode(Kind::kMirrorOf, Type::kRef, arguments);
      mirror->facts = Facts::ObjectOf(*job_.thread.universe().class_class);
      return Add(mirror);
    }
    case kCurrentThread:
      return Add(graph_.NewNode(Kind::kCurrentThread, Type::kRef));
    case kAbsolute:
      if (IsFloating(type)) break;
      return Arithmetic(pick(Op::kMaxI, Op::kMaxL), arguments[0],
                        Arithmetic(pick(Op::kNegI, Op::kNegL), arguments[0]));
    default:
      break;
  }
  const MachineOp op = *MachineOpOf(operation);
  return job_.Supports(op) ? Add(NewMachineOp(graph_, op, type, arguments)) : nullptr;
}

// For an access of the checked Unsafe. Codecs make one for each byte, so that case is checked in
// line. It goes on only if a value of `type` lies within the elements of a byte array.
void Builder::CallUnlessInByteArray(Method& target, Arguments arguments, BasicType type) {
  constexpr int64_t kStart = gc::kArrayDataOffset;
  Node* base = arguments[1];
  Node* offset = arguments[2];
  Class& byte_array = job_.thread.universe().ArrayOfType(BasicType::kByte);
  RequireNonNull(base);
  CallUnless({Test::kClassIs, false, base, graph_.Null(), &byte_array}, 0.5F, target, arguments);
  Node* length = Arithmetic(Op::kIToL, Add(graph_.NewNode(Kind::kLength, Type::kInt, {base})));
  Node* last = Arithmetic(Op::kAddL, length, graph_.Long(kStart - SizeOfType(job_.thread, type)));
  Require({Test::kLess, true, offset, graph_.Long(kStart)});
  Require({Test::kLess, true, last, offset});
}

// Memory outside the heap is left to the leaves, which know how to survive a truncated file.
bool Builder::AccessUnsafely(const UnsafeAccess& access, Method& target, Arguments with_receiver) {
  const Arguments arguments = with_receiver.subspan(1);
  Node* base = arguments[0];
  Node* offset = arguments[1];
  const Type type = TypeOf(access.type);
  const bool is_plain = access.action == UnsafeAccess::kGet || access.action == UnsafeAccess::kPut;
  const bool is_boolean = access.type == BasicType::kBoolean;
  if (base->is_constant() || (is_boolean && access.action != UnsafeAccess::kGet) ||
      (type == Type::kRef && !is_plain) || !MayGuess(Reason::kUnusualArguments)) {
    return false;
  }
  if (access.needs_check) CallUnlessInByteArray(target, with_receiver, access.type);
  // A referent needs a barrier of its own.
  if (type == Type::kRef) {
    const Class* known = simplifier_.FactsOf(base).type;
    const bool may_be_reference = known == nullptr || known->is_interface() ||
                                  known->super == nullptr ||
                                  known->shape.kind == gc::ShapeKind::kReference;
    if (may_be_reference && offset->IsConstant(gc::kReferentOffset)) return false;
    if (may_be_reference)
      Require({Test::kEqual, true, offset, graph_.Long(gc::kReferentOffset)},
              Reason::kUnusualArguments);
  }
  Require(IsNull(base).Negated(), Reason::kUnusualArguments);

  const Address address{.storage = interp::StorageOf(is_boolean ? BasicType::kByte : access.type),
                        .has_index = true};
  Node* result = nullptr;
  if (access.action == UnsafeAccess::kGet) {
    result = Add(NewLoad(type, address, base, offset));
    if (is_boolean) {  // Any byte but zero is true.
      result = Add(graph_.NewTest(Kind::kSelect, {Test::kEqual, false, result, graph_.Int(0)},
                                  graph_.Int(0), graph_.Int(1)));
    }
  } else if (access.action == UnsafeAccess::kPut || access.action == UnsafeAccess::kPutVolatile) {
    Store(address, base, arguments[2], offset);
    if (access.action == UnsafeAccess::kPutVolatile) Fence(/*is_full=*/true);
  } else {
    result = access.action == UnsafeAccess::kGetAndAdd
                 ? graph_.NewNode(Kind::kFetchAndAdd, type, {base, arguments[2], offset})
                 : graph_.NewNode(Kind::kCompareAndSwap, Type::kInt,
                                  {base, arguments[2], arguments[3], offset});
    result->address = address;
    Add(result);
  }
  FinishCall(result);
  return true;
}

}  // namespace gangway::jit
