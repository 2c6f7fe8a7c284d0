#include "runtime/classfile/attributes.h"

#include "runtime/classfile/class_writer.h"
#include "tests/runtime/class_fixture.h"

namespace gangway::classfile {
namespace {

TEST(Attributes, FindLinesAndNamesInUnorderedTables) {
  ClassWriter writer("A");
  const int lines = writer.Utf8("LineNumberTable");
  const Bytes code = Words({3,
                            2,
                            0,
                            8,
                            0,
                            0,
                            0,
                            0xB1,  // Sizes, and eight bytes of code.
                            1,
                            0,
                            4,
                            6,
                            0,  // One handler.
                            3,
                            lines,
                            0,
                            10,
                            2,
                            6,
                            30,
                            1,
                            10,
                            lines,
                            0,
                            6,
                            1,
                            3,
                            20,
                            writer.Utf8("LocalVariableTable"),
                            0,
                            12,
                            1,
                            2,
                            4,
                            writer.Utf8("x"),
                            writer.Utf8("I"),
                            1});
  writer.DeclareMethod(0, "m", "()V", {{"Code", code}});
  const Accepted parsed(writer.Finish());
  const CodeAttribute attribute(&parsed.bytes[parsed.file.methods[0].code]);

  EXPECT_EQ(attribute.max_stack(), 3);
  EXPECT_EQ(attribute.max_locals(), 2);
  ASSERT_EQ(attribute.handler_count(), 1);
  EXPECT_EQ(attribute.handler(0).handler, 6);
  const int expected[] = {-1, 10, 10, 20, 20, 20, 30, 30};
  for (uint32_t bci = 0; bci < 8; ++bci)
    EXPECT_EQ(LineNumberAt(parsed.pool(), attribute, bci), expected[bci]);
  EXPECT_EQ(LocalVariableName(parsed.pool(), attribute, 1, 3), "x");
  EXPECT_EQ(LocalVariableName(parsed.pool(), attribute, 1, 1), "");
}

TEST(Attributes, FindAnAnnotationAfterOneWithNestedValues) {
  ClassWriter writer("A");
  const auto first = static_cast<uint8_t>(writer.Utf8("LFirst;"));
  const auto second = static_cast<uint8_t>(writer.Utf8("LSecond;"));
  const auto nested = static_cast<uint8_t>(writer.Utf8("LNested;"));
  writer.AddAttribute(
      {"RuntimeVisibleAnnotations", {0, 2, 0, first, 0, 1,      0, 1, '[', 0,      2, 'e', 0,
                                     1, 0, 1, '@',   0, nested, 0, 0, 0,   second, 0, 0}});
  const Accepted parsed(writer.Finish());
  const uint8_t* attributes = &parsed.bytes[parsed.file.attributes];
  EXPECT_TRUE(HasAnnotation(parsed.pool(), attributes, "Second"));
  EXPECT_FALSE(HasAnnotation(parsed.pool(), attributes, "Nested"));
}

TEST(Attributes, ReadTheBootstrapMethodsOfLambdas) {
  const Accepted parsed(LibraryClass("java/util/function/Function"));
  const ConstantPool pool = parsed.pool();
  const auto offsets = FindBootstrapMethods(pool, parsed.bytes.data(), parsed.file.attributes);
  const BootstrapMethod method = BootstrapMethodAt(&parsed.bytes[offsets.at(2)]);
  EXPECT_EQ(pool.Member(pool.MemberOfHandle(method.handle)).name, "metafactory");
  ASSERT_EQ(method.arguments.size(), 3U);
  EXPECT_TRUE(
      pool.Member(pool.MemberOfHandle(method.arguments[1])).name.starts_with("lambda$identity"));
}

}  // namespace
}  // namespace gangway::classfile
