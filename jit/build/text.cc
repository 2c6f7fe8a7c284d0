// The part of Builder that replaces the commonest calls on characters, strings and builders. It
// makes nodes for the easy case, and leaves the rest to the method's leaf.
//
// Strings and builders keep their text in a byte array. Their "coder" is 0 if each byte is a
// character, and 1 if each pair is.
#include "jit/build/builder.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/registry.h"

namespace gangway::jit {
namespace {

using enum LibraryOperation;

constexpr float kUsually = 0.99F;
constexpr int kAsciiCharacters = 128;

}  // namespace

Node* Builder::OperateOnText(LibraryOperation operation, Method& target, Arguments arguments) {
  if (operation <= kAsciiCase) return LookUpAscii(operation, target, arguments);
  if (operation <= kBuilderAppendChar) return OperateOnBuilder(operation, target, arguments);
  return OperateOnString(operation, target, arguments);
}

// Goes on where the condition holds, and makes the call where it does not.
void Builder::CallUnless(Condition is_easy, float probability, Method& target,
                         Arguments arguments) {
  if (!is_reached_) return;
  if (const std::optional<bool> holds = simplifier_.Decide(is_easy))
    return *holds ? void() : EmitCall(Dispatch::kDirect, &target, arguments);
  Block* easy = Fork(is_easy.Negated(), 1 - probability);
  EmitCall(Dispatch::kDirect, &target, arguments);
  Enter(easy);
}

// The leaf's own answers make a set of bits, in which the code looks the character up.
Node* Builder::LookUpAscii(LibraryOperation operation, Method& target, Arguments arguments) {
  constexpr int kCaseBit = 5;
  const std::array<uint64_t, 2> answers = job_.WithHeap([&] {
    std::array<uint64_t, 2> bits{};
    for (int32_t c = 0; c < kAsciiCharacters; ++c) {
      Slot argument = Slot::Of(c);
      const LeafResult answer = LeafOf(target)(job_.thread, &argument);
      GW_CHECK(answer.done);
      if (answer.value.As<int32_t>() != (operation == kAsciiTest ? 0 : c)) SetBit(bits, c);
    }
    return bits;
  });
  zone_.Spend(4 * kAsciiCharacters);
  Node* c = arguments[0];
  CallUnless({Test::kBelow, false, c, graph_.Int(kAsciiCharacters)}, kUsually, target, arguments);
  auto word = [&](size_t index) { return graph_.Long(static_cast<int64_t>(answers[index])); };
  Node* half =
      Add(graph_.NewTest(Kind::kSelect, {Test::kLess, false, c, graph_.Int(64)}, word(0), word(1)));
  Node* bit =
      Arithmetic(Op::kAndI, Arithmetic(Op::kLToI, Arithmetic(Op::kUshrL, half, c)), graph_.Int(1));
  if (operation == kAsciiTest) return bit;
  return Arithmetic(Op::kXorI, c, Arithmetic(Op::kShlI, bit, graph_.Int(kCaseBit)));
}

const Field& Builder::FieldOfText(const Method& method, uint32_t offset) {
  for (const Class* type = method.holder;; type = type->super) {
    for (const Field& field : type->fields) {
      if (!field.is_static() && field.offset == offset) return field;
    }
  }
}

Node* Builder::LoadOfText(const Field& field, Node* object) {
  Node* load = NewLoad(TypeOf(field.type), AddressOf(job_.thread, field), object);
  if (field.type == BasicType::kByte) load->facts = Facts::Between(0, 1);
  if (field.type == BasicType::kReference) {
    load->facts = Facts::ObjectOf(job_.thread.universe().ArrayOfType(BasicType::kByte));
    // A builder that a race has published may seem to have no array yet.
    load->facts.is_non_null = IsStable(field);
  }
  return Add(load);
}

// A racing thread may have left the fields at odds, so each index is checked against the array.
Node* Builder::OperateOnBuilder(LibraryOperation operation, Method& target, Arguments arguments) {
  Node* builder = arguments[0];
  auto field = [&](auto binding) -> const Field& {
    return FieldOfText(target, OffsetOf(job_.thread, binding));
  };
  auto call_unless = [&](const Condition& is_easy) {
    CallUnless(is_easy, kUsually, target, arguments);
  };
  Node* bytes = LoadOfText(field(jdk::kAbstractBuilderValue), builder);
  Node* count = LoadOfText(field(jdk::kAbstractBuilderCount), builder);
  Node* index = operation == kBuilderCharAt ? arguments[1] : count;
  RequireNonNull(bytes);
  Node* size = Add(graph_.NewNode(Kind::kLength, Type::kInt, {bytes}));

  // One test stands for all, so that there is one call. This is zero if the text is Latin-1.
  Node* trouble = LoadOfText(field(jdk::kAbstractBuilderCoder), builder);
  if (operation == kBuilderAppendChar)
    trouble = Arithmetic(Op::kOrI, trouble, Arithmetic(Op::kUshrI, arguments[1], graph_.Int(8)));
  Node* end = operation == kBuilderCharAt
                  ? Arithmetic(Op::kMinI, size, Arithmetic(Op::kMaxI, count, graph_.Int(0)))
                  : size;
  end = Add(graph_.NewTest(Kind::kSelect, {Test::kEqual, false, trouble, graph_.Int(0)}, end,
                           graph_.Int(0)));
  call_unless({Test::kBelow, false, index, end});

  const Address element = AddressOfElement(job_, BasicType::kByte);
  if (operation == kBuilderCharAt)
    return Arithmetic(Op::kAndI, Add(NewLoad(Type::kInt, element, bytes, index)), graph_.Int(0xff));
  Store(element, bytes, arguments[1], index);
  Store(AddressOf(job_.thread, field(jdk::kAbstractBuilderCount)), builder,
        Arithmetic(Op::kAddI, count, graph_.Int(1)));
  return builder;
}

Node* Builder::OperateOnString(LibraryOperation operation, Method& target, Arguments arguments) {
  Node* string = arguments[0];
  auto load = [&](auto field) {
    return LoadOfText(FieldOfText(target, OffsetOf(job_.thread, field)), string);
  };
  if (operation == kStringHashCode) {
    Node* hash = load(jdk::kStringHash);
    CallUnless({Test::kEqual, true, hash, graph_.Int(0)}, kUsually, target, arguments);
    return hash;
  }
  if (operation == kStringEquals) {
    CallUnless({Test::kEqual, false, string, arguments[1]}, 0.5F, target, arguments);
    return graph_.Int(1);
  }
  Node* bytes = load(jdk::kStringValue);
  Node* coder = load(jdk::kStringCoder);
  Node* size = Add(graph_.NewNode(Kind::kLength, Type::kInt, {bytes}));
  const Condition is_narrow{Test::kEqual, false, coder, graph_.Int(0)};
  const bool expects_narrow = MayGuess(Reason::kUnusualArguments);
  if (expects_narrow) Require(is_narrow, Reason::kUnusualArguments);
  Node* length = expects_narrow ? size : Arithmetic(Op::kShrI, size, coder);
  if (operation == kStringLength) return length;

  Require({Test::kBelow, false, arguments[1], length});
  Address address = AddressOfElement(job_, BasicType::kByte);
  if (!expects_narrow && is_reached_) {
    Block* narrow = Fork(is_narrow.Negated(), 0.5F);
    FinishCall(Add(NewLoad(Type::kInt, {address.offset, Storage::kChar, kAnyPlace, 1, true}, bytes,
                           arguments[1])));
    Enter(narrow);
    // The test of the coder does not pin the array, so these loads must not be moved.
    address.alias = kAnyPlace;
  }
  return Arithmetic(Op::kAndI, Add(NewLoad(Type::kInt, address, bytes, arguments[1])),
                    graph_.Int(0xff));
}

}  // namespace gangway::jit
