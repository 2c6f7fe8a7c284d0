#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/classfile/descriptor.h"
#include "runtime/classfile/modified_utf8.h"

namespace gangway::classfile {
namespace {

using namespace std::string_literals;

TEST(Descriptor, SplitsAMethod) {
  const std::string_view descriptor = "(I[[JLa)b;D)[Lc);";
  std::vector<std::string_view> parameters;
  for (const std::string_view parameter : Parameters(descriptor)) parameters.push_back(parameter);
  EXPECT_EQ(parameters, (std::vector<std::string_view>{"I", "[[J", "La)b;", "D"}));
  EXPECT_EQ(ReturnDescriptor(descriptor), "[Lc);");
  EXPECT_EQ(ParameterSlots(descriptor), 5);
  EXPECT_EQ(ParameterCount(descriptor), 4);
  EXPECT_EQ(ParameterSlots("()V"), 0);
}

TEST(Descriptor, SpellsJavaNames) {
  EXPECT_EQ(JavaTypeName("[[I"), "int[][]");
  EXPECT_EQ(JavaTypeName("Ljava/lang/String;"), "java.lang.String");
  EXPECT_EQ(InternalName("a.b.C$D"), "a/b/C$D");
}

TEST(Descriptor, KnowsTheGrammar) {
  for (const char* bad :
       {"", "V", "[", "[V", "L;", "La", "La/;", "L/a;", "La//b;", "La.b;", "II", "X"}) {
    EXPECT_FALSE(IsValidFieldDescriptor(bad)) << bad;
  }
  for (const char* bad : {"", "(", "()", "(V)V", "()VV", "I)V"})
    EXPECT_FALSE(IsValidMethodDescriptor(bad)) << bad;
  EXPECT_TRUE(IsValidClassName(std::string(255, '[') + 'I'));
  EXPECT_FALSE(IsValidClassName(std::string(256, '[') + 'I'));
}

TEST(ModifiedUtf8, SpellsNulAndSurrogatesItsOwnWay) {
  const std::string standard = "a\0\u00e9\u20ac\U0001F600"s;
  const std::string modified = "a\xC0\x80\u00e9\u20ac\xED\xA0\xBD\xED\xB8\x80";
  EXPECT_EQ(Utf8ToModifiedUtf8(standard), modified);
  EXPECT_EQ(ModifiedUtf8ToUtf8(modified), standard);
  EXPECT_EQ(Utf8ToModifiedUtf8("\0"s), "\xC0\x80");
  EXPECT_TRUE(IsValidModifiedUtf8(modified));
  for (const std::string& bad : {"\0"s, "\U0001F600"s, "\x80"s, "12345678\xE2\x82"s, "\xC1\x81"s}) {
    EXPECT_FALSE(IsValidModifiedUtf8(bad));
  }
  EXPECT_TRUE(IsValidModifiedUtf8("\xC1\x81", true));
}

TEST(ModifiedUtf8, KeepsEveryUnit) {
  std::u16string all;
  for (int c = 0xFFFF; c >= 0; --c) all += static_cast<char16_t>(c);
  EXPECT_TRUE(ModifiedUtf8ToUtf16(Utf16ToModifiedUtf8(all)) == all);
}

TEST(ModifiedUtf8, ReplacesWhatIsIllFormed) {
  EXPECT_TRUE(Utf8ToUtf16("\xE2\x82z\xC0\x80\xF4\x90") == u"\uFFFDz\uFFFD\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(Utf16ToUtf8(std::u16string{0xD800, 'a', 0xDC00}), "\uFFFDa\uFFFD");
}

}  // namespace
}  // namespace gangway::classfile
