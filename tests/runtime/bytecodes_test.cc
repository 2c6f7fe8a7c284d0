#include "runtime/classfile/bytecodes.h"

#include "runtime/classfile/class_writer.h"
#include "tests/runtime/class_fixture.h"

namespace gangway::classfile {
namespace {

using enum Bytecode;

constexpr uint8_t Byte(Bytecode op) { return static_cast<uint8_t>(op); }

static_assert(Byte(kIload0) == 26 && Byte(kDup2X1) == 93 && Byte(kI2l) == 133 &&
              Byte(kIfIcmpeq) == 159 && Byte(kInvokevirtual) == 182 && Byte(kJsrW) == 201);
static_assert(ArrayElementOf(kCaload) == BasicType::kChar &&
              ArrayElementOf(kAastore) == BasicType::kReference);
static_assert(FallsThrough(kIfnull) && !FallsThrough(kJsr) && IsBranch(kLookupswitch) &&
              !IsBranch(kRet));

TEST(Bytecodes, DecodeNormalises) {
  const struct {
    Bytes code;
    Bytecode op;
    int index;
    int value;
  } cases[] = {
      {{Byte(kIconstM1)}, kSipush, 0, -1},
      {{Byte(kBipush), 0x80}, kSipush, 0, -128},
      {{Byte(kSipush), 0x80, 0}, kSipush, 0, -32768},
      {{Byte(kFconst2)}, kFconst2, 0, 2},
      {{Byte(kDstore3)}, kDstore, 3, 0},
      {{Byte(kLdc2W), 1, 2}, kLdc, 258, 0},
      {{Byte(kIinc), 200, 0xFF}, kIinc, 200, -1},
      {{Byte(kWide), Byte(kRet), 1, 0}, kRet, 256, 0},
      {{Byte(kWide), Byte(kIinc), 1, 0, 0xFE, 0}, kIinc, 256, -512},
      {{Byte(kMultianewarray), 0, 5, 200}, kMultianewarray, 5, 200},
      {{Byte(kGotoW), 0, 0, 0, 0}, kGoto, 0, 0},
  };
  for (const auto& expected : cases) {
    std::string_view error;
    const Instruction decoded = DecodeChecked(expected.code, 0, error).value_or(Instruction());
    EXPECT_EQ(NameOf(decoded.op), NameOf(expected.op)) << error;
    EXPECT_EQ(decoded.index, expected.index);
    EXPECT_EQ(decoded.value, expected.value);
    EXPECT_EQ(decoded.length, expected.code.size());
    EXPECT_FALSE(DecodeChecked(std::span(expected.code).first(decoded.length - 1), 0, error));
  }
}

TEST(Bytecodes, SwitchesSkipTheirPadding) {
  const ConstantPool no_pool(nullptr, {});
  const Bytes table = Words({Byte(kTableswitch), 0, 0, 9, -1, -1, 0, 0, -1, -1, 0, 2});
  EXPECT_EQ(FormatInstruction(no_pool, table, 1), "tableswitch { -1: 0, 0: 3, default: 10 }");
  EXPECT_EQ(Decode(table, 1).length, 23U);
  const Bytes lookup = Words({0, Byte(kLookupswitch), 0, 1, 0, 1, 0x8000, 0, -1, -3});
  EXPECT_EQ(FormatInstruction(no_pool, lookup, 3), "lookupswitch { -2147483648: 0, default: 4 }");
  EXPECT_EQ(Decode(lookup, 3).length, 17U);
}

TEST(Bytecodes, CheckedDecodeRefuses) {
  const int table = Byte(kTableswitch) << 8;
  const int lookup = Byte(kLookupswitch) << 8;
  const Bytes cases[] = {
      {202},
      {Byte(kWide), Byte(kIadd), 0, 0},
      {Byte(kGoto), 0xFF, 0xFF},
      {Byte(kIfeq), 0, 3},
      {Byte(kNewarray), 3},
      {Byte(kMultianewarray), 0, 1, 0},
      {Byte(kInvokeinterface), 0, 1, 1, 1},
      {Byte(kInvokedynamic), 0, 1, 1, 0},
      Words({table, 0, 0, 0, 0, 1, 0, 0}),
      Words({table, 0, 0, 0, 0x8000, 0, 0x7FFF, -1}),
      Words({lookup, 0, 0, 0, -1, -1}),
      Words({lookup, 0, 0, 0, 0, 2, 0, 5, 0, 0, 0, 5, 0, 0}),
  };
  for (const Bytes& code : cases) {
    std::string_view error;
    EXPECT_FALSE(DecodeChecked(code, 0, error)) << int{code[0]};
    EXPECT_FALSE(error.empty());
  }
}

TEST(Bytecodes, BuiltCodeReadsBackLikeJavap) {
  ClassWriter writer("A");
  CodeBuilder code(4, 400);
  code.Load(BasicType::kBoolean, 1);
  const CodeBuilder::Label skip = code.Branch(kIfeq);
  code.Op(kLdc, writer.String("a\n")).Store(BasicType::kReference, 300).Bind(skip);
  code.InvokeInterface(writer.MethodRef("I", "m", "(J)D", true), "(J)D");
  code.Op(kNewarray, 10).Return(BasicType::kDouble);
  writer.AddMethod(0, "m", "()D", code);
  const Accepted parsed(writer.Finish());

  const auto bytes = CodeAttribute(&parsed.bytes[parsed.file.methods[0].code]).code();
  std::string listing;
  for (uint32_t bci = 0; bci < bytes.size(); bci += Decode(bytes, bci).length) {
    listing += std::to_string(bci) + ": " + FormatInstruction(parsed.pool(), bytes, bci) + '\n';
  }
  EXPECT_EQ(listing, R"(0: iload 1
2: ifeq 11
5: ldc #6 // String a\u000a
7: wide astore 300
11: invokeinterface #12, 3 // InterfaceMethod I.m:(J)D
16: newarray int
18: dreturn
)");
}

}  // namespace
}  // namespace gangway::classfile
