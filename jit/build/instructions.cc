// The part of Builder that picks the translation of each instruction, and translates those that
// neither branch nor call.

#include "interp/exec/arithmetic.h"
#include "jit/build/builder.h"
#include "runtime/jdk/threads/lock_counting.h"
#include "runtime/object/fields.h"

namespace gangway::jit {

using interp::Access;
using interp::Linkage;

namespace {

// For each op with an immediate operand, the op that takes a register instead. For each branch that
// polls, the one that does not.
constexpr auto kGeneralForms = [] {
  std::array<Op, interp::kOpCount> forms{};
  for (size_t i = 0; i < forms.size(); ++i) forms[i] = static_cast<Op>(i);
  for (size_t i = 0; i < forms.size(); ++i) {
    const interp::OpInfo& info = interp::kOpInfo[i];
    for (const Op form : {info.constant_form.op, info.polling_form.op}) {
      if (form != Op::kNone) forms[static_cast<size_t>(form)] = static_cast<Op>(i);
    }
  }
  return forms;
}();

Op GeneralFormOf(Op op) { return kGeneralForms[static_cast<size_t>(op)]; }

// One of each pair of opposite branches.
std::optional<Test> TestOf(Op branch) {
  using enum Op;
  switch (branch) {
      // clang-format off
    case kIfEq: case kIfEqK: case kIfEqL: case kIfEqLK: case kIfEqF: case kIfEqD:
    case kIfSame: case kIfNull:
      return Test::kEqual;
    case kIfLt: case kIfLtK: case kIfLtL: case kIfLtLK: case kIfLtF: case kIfLtD:
      return Test::kLess;
    case kIfLeF: case kIfLeD:
      return Test::kLessOrEqual;
    // clang-format on
    default:
      return {};
  }
}

int64_t ImmediateOf(const interp::Operation& operation) {
  return operation.info().Has(interp::kConstant64)
             ? static_cast<int64_t>(operation.Get(interp::kConstant64))
             : operation.Get(interp::kConstant32);
}

// A boolean is stored and loaded as a byte, once its value has been cut to one bit.
Storage StorageOf(BasicType type) {
  return type == BasicType::kBoolean ? Storage::kByte : interp::StorageOf(type);
}

template <typename T>
LeafResult FloatingRemainder(JavaThread& /*thread*/, Slot* arguments) {
  return {Slot::Of(interp::Remainder::Apply(arguments[0].As<T>(),
                                            arguments[kSlotsOf<T>].template As<T>())),
          true};
}

LeafResult CountHold(JavaThread& thread, Slot* arguments) {
  ApplyHoldEffect(thread, static_cast<HoldEffect>(arguments[0].bits), arguments[1], arguments[3]);
  return {{}, true};
}

}  // namespace

Address AddressOf(const JavaThread& thread, const Field& field) {
  const uint32_t number = thread.OffsetOf(&field) / sizeof(Field);
  AliasSet alias = kFirstFieldSet + number % (kAliasSets - kFirstFieldSet);
  if (!field.is_static() && IsStable(field)) alias = kStableFields;
  if (field.is_volatile()) alias = kAnyPlace;
  return {static_cast<int32_t>(field.offset), StorageOf(field.type), alias};
}

Address AddressOfElement(const Job& job, BasicType type) {
  if (type == BasicType::kBoolean) type = BasicType::kByte;
  static_assert(kFirstElementSet + Universe::kBasicTypes <= kFirstFieldSet);
  return {gc::kArrayDataOffset, StorageOf(type),
          static_cast<AliasSet>(kFirstElementSet + static_cast<int>(type)),
          job.thread.universe().ArrayOfType(type).shape.element_shift, /*has_index=*/true};
}

void Builder::Translate(const interp::Node& instruction) {
  const interp::Instruction& operands = instruction.operands;
  if (instruction.op == Op::kLabel || source_.liveness().IsUseless(index_)) return;
  if (instruction.is_unlinked) {
    if (const std::optional<Linkage> linkage = Link(instruction))
      TranslateLinked(instruction, *linkage);
    return;
  }
  if (interp::IsBranch(instruction.op)) return Branch(instruction);
  if (interp::AccessOf(instruction.op) != Access::kNone) return AccessElement(instruction);
  switch (instruction.op) {
    case Op::kNop:
    case Op::kHeat:
    case Op::kCheckStack:
    case Op::kTryLeaf:  // Whoever has come here has tried the leaf, or does better without.
      return;
    case Op::kJump:
    case Op::kLoop:
      return GoTo(source_.IndexOf(instruction.label));
    case Op::kTableSwitch:
    case Op::kLookupSwitch:
      return Switch(instruction);
    case Op::kMove:
      Register(operands.a) = Read(operands.b);
      return;
    case Op::kConst:
      Register(operands.a) = graph_.Constant(TypeOf(instruction.type),
                                             static_cast<uint32_t>(ImmediateOf(instruction)));
      return;
    case Op::kConstWide:
      Register(operands.a) = graph_.Constant(TypeOf(instruction.type), ImmediateOf(instruction));
      return;
    case Op::kLoadRoot:
      Register(operands.a) = MirrorOf(*source_.method().holder);
      return;
    case Op::kArrayLength:
      RequireNonNull(Read(operands.b, Type::kRef));
      Register(operands.a) = Add(graph_.NewNode(Kind::kLength, Type::kInt, {Read(operands.b)}));
      return;
    case Op::kNewArray:
      return Allocate(instruction, job_.thread.Metadata<Class>(instruction.Get(interp::kClassId)));
    case Op::kMonitorEnter:
    case Op::kMonitorExit: {
      const Kind kind =
          instruction.op == Op::kMonitorEnter ? Kind::kMonitorEnter : Kind::kMonitorExit;
      RequireNonNull(Read(operands.b, Type::kRef));
      AddWithState(graph_.NewNode(kind, Type::kVoid, {Read(operands.b)}), StateBefore());
      return;
    }
    case Op::kThrow:
      return Throw(Read(operands.b, Type::kRef));
    case Op::kCountHold: {
      auto widened = [&](Node* value) {
        return value->type == Type::kInt    ? Arithmetic(Op::kIToL, value)
               : value->type == Type::kLong ? value
                                            : graph_.Long(0);
      };
      Node* effect = graph_.Int(static_cast<int32_t>(instruction.Get(interp::kHoldEffect)));
      CallHelper(CountHold, Type::kVoid,
                 {effect, widened(Read(operands.a)), widened(Read(operands.b))});
      return;
    }
    case Op::kReturn:
    case Op::kReturnRef:
      return Return(Read(operands.a));
    case Op::kReturnBoolean:
      return Return(Arithmetic(Op::kAndI, Read(operands.a, Type::kInt), graph_.Int(1)));
    case Op::kReturnK:
      return Return(graph_.Constant(TypeOf(source_.method().type),
                                    static_cast<uint32_t>(ImmediateOf(instruction))));
    case Op::kReturnVoid:
      return Return(nullptr);
    default:
      return Calculate(instruction);
  }
}

// If it gives nothing, it has dealt with the instruction.
std::optional<Linkage> Builder::Link(const interp::Node& instruction) {
  // Without a profile, that an instruction has not run says nothing.
  const bool is_wanted =
      source_.IsLinked(index_) || source_.CallCount() <= 1 || !MayGuess(Reason::kNeverRun);
  if (is_wanted) {
    zone_.Spend(32);
    const std::optional<Linkage> linkage = job_.WithHeap(
        [&] { return interp::TryLinkAt(job_.thread, source_.method(), instruction.origin.bci); });
    if (linkage) return linkage;
  }
  // A test of a type stays unlinked as long as it sees only null.
  if (instruction.op == Op::kCastToClass || instruction.op == Op::kIsSubclass) {
    Require(IsNull(Read(instruction.operands.b, Type::kRef)), Reason::kNeverRun);
    if (instruction.op == Op::kIsSubclass) Register(instruction.operands.a) = graph_.Int(0);
  } else {
    Exit(Reason::kNeverRun);
  }
  return {};
}

void Builder::TranslateLinked(const interp::Node& instruction, const Linkage& linkage) {
  const interp::Instruction& operands = instruction.operands;
  if (interp::IsCall(linkage.op)) return Call(instruction, linkage);
  if (interp::AccessOf(linkage.op) != Access::kNone) return AccessField(instruction, linkage);
  if (linkage.op == Op::kLoadRoot) {
    Register(operands.a) = MirrorOf(*linkage.type);
  } else if (linkage.op == Op::kConstWide) {
    Register(operands.a) = graph_.Constant(TypeOf(instruction.type), ImmediateOf(linkage));
  } else if (instruction.op == Op::kCastToClass) {
    Require({Test::kCastsTo, false, Read(operands.b, Type::kRef), graph_.Null(), linkage.type});
  } else if (instruction.op == Op::kIsSubclass) {
    const Condition is_instance{Test::kInstanceOf, false, Read(operands.b, Type::kRef),
                                graph_.Null(), linkage.type};
    Register(operands.a) =
        Add(graph_.NewTest(Kind::kSelect, is_instance, graph_.Int(1), graph_.Int(0)));
  } else {
    Allocate(instruction, *linkage.type);
  }
}

Condition Builder::ConditionOf(const interp::Node& branch) {
  const Op op = GeneralFormOf(branch.op);
  const bool is_negated = !TestOf(op);
  const interp::OpInfo& info = interp::InfoOf(op);
  const Type type = TypeOf(info.registers[0].type);
  Node* right = info.registers[1].is_read()     ? Read(branch.operands.b, type)
                : info.Has(interp::kConstant32) ? graph_.Constant(type, ImmediateOf(branch))
                                                : graph_.Null();
  return {*TestOf(is_negated ? interp::Negated(op) : op), is_negated, Read(branch.operands.a, type),
          right};
}

void Builder::Calculate(const interp::Node& instruction) {
  const Op op = GeneralFormOf(instruction.op);
  const interp::OpInfo& info = interp::InfoOf(op);
  GW_CHECK(info.writes() && info.registers[1].is_read() && "all other ops have been dealt with");
  Node* left = Read(instruction.operands.b, TypeOf(info.registers[1].type));
  Node* right = nullptr;
  if (info.registers[2].is_read()) {
    const Type type = TypeOf(info.registers[2].type);
    right = op == instruction.op ? Read(instruction.operands.c, type)
                                 : graph_.Constant(type, ImmediateOf(instruction));
  }
  if (info.Is(interp::kNeedsSite))
    Require({Test::kEqual, true, right, graph_.Constant(right->type, 0)});
  Register(instruction.operands.a) =
      op == Op::kRemF   ? CallHelper(FloatingRemainder<float>, Type::kFloat, {left, right})
      : op == Op::kRemD ? CallHelper(FloatingRemainder<double>, Type::kDouble, {left, right})
                        : Arithmetic(op, left, right);
}

void Builder::AccessField(const interp::Node& instruction, const Linkage& linkage) {
  const interp::Instruction& operands = instruction.operands;
  const Field* field = linkage.field;
  const bool is_static = linkage.info().Has(interp::kRoot);
  Node* object = is_static ? RootAt(linkage.Get(interp::kRoot)) : Read(operands.b, Type::kRef);
  if (!is_static) RequireNonNull(object);
  // Without a field it is a constant of the class's pool.
  const Address address =
      field != nullptr
          ? AddressOf(job_.thread, *field)
          : Address{static_cast<int32_t>(linkage.Get(interp::kFieldOffset)), Storage::kRef};
  if (linkage.info().writes()) {
    Node* load = NewLoad(TypeOf(instruction.type), address, object);
    const bool is_constant = is_static && (field == nullptr || interp::NeverChanges(*field));
    Register(operands.a) = is_constant ? ReadConstantField(linkage, load) : Add(load);
    return;
  }
  Node* value = Read(operands.a, TypeOf(field->type));
  if (field->type == BasicType::kBoolean) value = Arithmetic(Op::kAndI, value, graph_.Int(1));
  Store(address, object, value);
  if (field->is_volatile()) Fence(/*is_full=*/true);
}

// An object may move, so the code still loads it. But its class and its length are known.
Node* Builder::ReadConstantField(const Linkage& linkage, Node* load) {
  JavaThread& thread = job_.thread;
  const Field* field = linkage.field;
  const Slot value = job_.WithHeap([&] {
    Object* mirror =
        gangway::MirrorOf(thread, field != nullptr ? *field->holder : *source_.method().holder);
    const Slot found = GetValue(thread, mirror, load->address.offset,
                                field != nullptr ? field->type : BasicType::kReference);
    if (load->type != Type::kRef || found.reference == nullptr) return found;
    Class& type = thread.ClassOf(found.reference);
    load->facts = Facts::ObjectOf(type);
    if (type.is_array()) load->facts.least = load->facts.most = found.reference->length();
    return found;
  });
  if (load->type != Type::kRef || value.bits == 0)
    return graph_.Constant(load->type, value.As<int64_t>());
  load->address.alias = kStableFields;
  return Add(load);
}

void Builder::AccessElement(const interp::Node& instruction) {
  const interp::Instruction& operands = instruction.operands;
  const Type type = TypeOf(instruction.type);
  const Address address = AddressOfElement(job_, instruction.type);
  Node* array = Read(operands.b, Type::kRef);
  Node* index = Read(operands.c, Type::kInt);
  RequireNonNull(array);
  Require({Test::kBelow, false, index, Add(graph_.NewNode(Kind::kLength, Type::kInt, {array}))});
  if (instruction.info().writes()) {
    Register(operands.a) = Add(NewLoad(type, address, array, index));
    return;
  }
  Node* value = Read(operands.a, type);
  if (type == Type::kRef) Require({Test::kFitsArray, false, value, array});
  if (instruction.type == BasicType::kBoolean && is_reached_) value = NarrowForArray(array, value);
  Store(address, array, value, index);
}

// One bytecode stores into arrays of bytes and of booleans, and cuts the value only for the latter.
Node* Builder::NarrowForArray(Node* array, Node* value) {
  if (const Facts facts = simplifier_.FactsOf(value); facts.least >= 0 && facts.most <= 1)
    return value;
  const Condition holds_bytes{Test::kClassIs, false, array, graph_.Null(),
                              &job_.thread.universe().ArrayOfType(BasicType::kByte)};
  if (!MayGuess(Reason::kUnusualArguments)) {
    return Add(graph_.NewTest(Kind::kSelect, holds_bytes, value,
                              Arithmetic(Op::kAndI, value, graph_.Int(1))));
  }
  Require(holds_bytes, Reason::kUnusualArguments);
  return value;
}

void Builder::Allocate(const interp::Node& instruction, Class& type) {
  List<Node*> lengths;
  Kind kind = Kind::kNew;
  if (instruction.op == Op::kNewArray) {
    kind = Kind::kNewArray;
    lengths.Add(zone_, Read(instruction.operands.b, Type::kInt));
    Require({Test::kLess, true, lengths[0], graph_.Int(0)});
  } else if (instruction.op == Op::kNewMultiArray) {
    kind = Kind::kNewMultiArray;
    for (const interp::Argument& each : source_.graph().ArgumentsOf(instruction))
      lengths.Add(zone_, Read(each.reg, Type::kInt));
  }
  Node* object = graph_.NewNode(kind, Type::kRef, lengths);
  object->subject = &type;
  object->facts = Facts::ObjectOf(type);
  Register(instruction.operands.a) = AddWithState(object, StateBefore());
}

// The root holds a mirror, or something else that lives as long as the code.
Node* Builder::RootAt(gc::RootId id) {
  Node* root = graph_.NewNode(Kind::kRoot, Type::kRef);
  root->number = id;
  root->facts = Facts::NonNull();
  return Add(root);
}

Node* Builder::MirrorOf(const Class& type) {
  Node* mirror = RootAt(type.mirror);
  mirror->facts = Facts::ObjectOf(*job_.thread.universe().class_class);
  return mirror;
}

Node* Builder::NewLoad(Type type, const Address& address, Node* object, Node* index) {
  Node* load = index != nullptr ? graph_.NewNode(Kind::kLoad, type, {object, index})
                                : graph_.NewNode(Kind::kLoad, type, {object});
  load->address = address;
  return load;
}

void Builder::Store(const Address& address, Node* object, Node* value, Node* index) {
  Node* store = index != nullptr ? graph_.NewNode(Kind::kStore, Type::kVoid, {object, value, index})
                                 : graph_.NewNode(Kind::kStore, Type::kVoid, {object, value});
  store->address = address;
  Add(store);
}

void Builder::Fence(bool is_full) {
  Node* fence = graph_.NewNode(Kind::kFence, Type::kVoid);
  fence->number = is_full ? 1 : 0;
  Add(fence);
}

// The function never declines, and touches no object.
Node* Builder::CallHelper(LeafFunction function, Type type,
                          std::initializer_list<Node*> arguments) {
  Node* call = graph_.NewNode(Kind::kCallLeaf, type, arguments);
  call->number = std::bit_cast<int64_t>(function);
  call->leaves_heap_alone = true;
  return AddWithState(call, StateBefore());
}

}  // namespace gangway::jit
