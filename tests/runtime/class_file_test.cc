#include <functional>
#include <random>

#include "runtime/classfile/class_writer.h"
#include "tests/runtime/class_fixture.h"

namespace gangway::classfile {
namespace {

CodeBuilder Returns(int max_locals = 1) {
  return CodeBuilder(0, max_locals).Return(BasicType::kVoid);
}

std::string ErrorOf(const Bytes& bytes) {
  return std::string(ParseClassFile(bytes, Trust::kUntrusted).status().message());
}

// Reads all that the runtime may read of an accepted class.
size_t ReadEverything(const Bytes& bytes, const ClassFile& file) {
  const ConstantPool pool(bytes.data(), file.constant_offsets);
  size_t sum = HasAnnotation(pool, &bytes[file.attributes], "none") ? 1 : 0;
  const auto bootstraps = FindBootstrapMethods(pool, bytes.data(), file.attributes);
  for (uint32_t i = 0; i < pool.size(); ++i) {
    if (pool.tag(i) != Tag::kInvokeDynamic) continue;
    const BootstrapMethod method = BootstrapMethodAt(&bytes[bootstraps.at(pool.Owner(i))]);
    EXPECT_EQ(pool.tag(method.handle), Tag::kMethodHandle);
  }
  for (const MemberInfo& method : file.methods) {
    sum += JavaTypeName(ReturnDescriptor(pool.Utf8(method.descriptor))).size();
    if (method.code == 0) continue;
    const CodeAttribute code(&bytes[method.code]);
    sum += LineNumberAt(pool, code, 1) + LocalVariableName(pool, code, 0, 0).size();
    std::string_view error;
    uint32_t bci = 0;
    while (const auto instruction = DecodeChecked(code.code(), bci, error)) {
      sum += FormatInstruction(pool, code.code(), bci).size();
      bci += instruction->length;
    }
  }
  return sum;
}

TEST(ClassFile, FindsWhatWasWritten) {
  ClassWriter writer("p/A", "p/B");
  writer.AddInterface("p/I");
  const uint16_t seven = writer.Integer(-7);
  EXPECT_EQ(writer.Integer(-7), seven);
  writer.AddField(kAccStatic, "s", "I", {{"ConstantValue", Words({seven})}});
  writer.AddField(0, "i", "J", {{"ConstantValue", Words({seven})}});
  writer.AddMethod(kAccPublic, "m", "()V", Returns());
  writer.DeclareMethod(kAccNative, "n", "()V");
  const Accepted parsed(writer.Finish());
  const ClassFile& file = parsed.file;

  EXPECT_EQ(parsed.pool().Text(file.this_class), "p/A");
  EXPECT_EQ(parsed.pool().Text(file.super_class), "p/B");
  EXPECT_EQ(parsed.pool().Text(file.interfaces.at(0)), "p/I");
  EXPECT_EQ(static_cast<int32_t>(parsed.pool().Bits32(file.fields.at(0).constant_value)), -7);
  EXPECT_EQ(file.fields.at(1).constant_value, 0);
  EXPECT_EQ(CodeAttribute(&parsed.bytes[file.methods.at(0).code]).code().size(), 1U);
  EXPECT_EQ(file.methods.at(1).code, 0U);
}

TEST(ClassFile, RefusesEachFaultByName) {
  using W = ClassWriter&;
  const std::pair<std::string, std::function<void(W)>> faults[] = {
      {"Illegal UTF8", [](W w) { w.Utf8("\xff"); }},
      {"Illegal class name \"a.b\"", [](W w) { w.Class("a.b"); }},
      {"Illegal field name", [](W w) { w.AddField(0, "a;", "I"); }},
      {"Illegal field signature", [](W w) { w.FieldRef("B", "f", "()V"); }},
      {"Illegal method signature", [](W w) { w.MethodRef("B", "m", "I"); }},
      {"Illegal method name", [](W w) { w.MethodRef("B", "<m>", "()V"); }},
      {"Bad method name", [](W w) { w.MethodRef("B", "<clinit>", "()V"); }},
      {"has illegal signature", [](W w) { w.MethodRef("B", "<init>", "()I"); }},
      {"Invalid interface", [](W w) { w.AddInterface("[I"); }},
      {"Duplicate interface",
       [](W w) {
         w.AddInterface("I");
         w.AddInterface("I");
       }},
      {"Duplicate field",
       [](W w) {
         w.AddField(0, "f", "I");
         w.AddField(kAccStatic, "f", "I");
       }},
      {"Field f has illegal modifiers 0x50",
       [](W w) { w.AddField(kAccFinal | kAccVolatile, "f", "I"); }},
      {"illegal modifiers", [](W w) { w.DeclareMethod(kAccAbstract | kAccStatic, "m", "()V"); }},
      {"illegal modifiers",
       [](W w) { w.AddMethod(kAccPublic | kAccPrivate, "m", "()V", Returns()); }},
      {"illegal modifiers", [](W w) { w.AddMethod(kAccStatic, "<init>", "()V", Returns()); }},
      {"<clinit> is not static", [](W w) { w.AddMethod(0, "<clinit>", "()V", Returns()); }},
      {"Absent Code", [](W w) { w.DeclareMethod(0, "m", "()V"); }},
      {"Code attribute in native", [](W w) { w.AddMethod(kAccNative, "m", "()V", Returns()); }},
      {"Code length 0", [](W w) { w.AddMethod(0, "m", "()V", CodeBuilder(0, 1)); }},
      {"can't fit into locals", [](W w) { w.AddMethod(0, "m", "(J)V", Returns(2)); }},
      {"Too many arguments",
       [](W w) { w.DeclareMethod(kAccNative, "m", '(' + std::string(255, 'I') + ")V"); }},
      {"exception table range",
       [](W w) { w.AddMethod(0, "m", "()V", Returns().AddHandler({0, 2, 0, 0})); }},
      {"exception table handler",
       [](W w) { w.AddMethod(0, "m", "()V", Returns().AddHandler({0, 1, 1, 0})); }},
      {"constant value type",
       [](W w) { w.AddField(kAccStatic, "f", "J", {{"ConstantValue", Words({w.Integer(1)})}}); }},
      {"Wrong SourceFile attribute length",
       [](W w) { w.AddAttribute({"SourceFile", Words({1, 1})}); }},
      {"Wrong NestMembers attribute length",
       [](W w) { w.AddAttribute({"NestMembers", Words({9})}); }},
      {"Invalid constant pool index 999", [](W w) { w.AddAttribute({"NestHost", Words({999})}); }},
      {"Multiple 'Signature'",
       [](W w) {
         w.AddField(0, "f", "I", {{"Signature", Words({1})}, {"Signature", Words({1})}});
       }},
      {"both outer and inner",
       [](W w) { w.AddAttribute({"InnerClasses", Words({1, 2, 2, 0, 0})}); }},
  };
  for (const auto& [expected, add_fault] : faults) {
    ClassWriter writer("A");
    add_fault(writer);
    const std::string error = ErrorOf(writer.Finish());
    EXPECT_TRUE(error.find(expected) != std::string::npos && error.ends_with(" in class file A"))
        << expected << " | " << error;
    EXPECT_TRUE(ParseClassFile(writer.Finish(), Trust::kTrusted).ok()) << expected;
  }
}

// Empty if a class of this version is accepted.
std::string RefusalOfVersion(uint16_t major, uint16_t minor, std::optional<VersionLimit> limit) {
  Bytes bytes = ClassWriter("A", "B", 0, major).Finish();
  bytes[4] = static_cast<uint8_t>(minor >> 8);
  bytes[5] = static_cast<uint8_t>(minor);
  const absl::Status status = ParseClassFile(bytes, Trust::kTrusted, limit).status();
  EXPECT_TRUE(status.ok() || absl::IsUnimplemented(status));
  return std::string(status.message());
}

TEST(ClassFile, AcceptsNoVersionNewerThanTheLibrary) {
  constexpr VersionLimit kOld = {61, false};
  constexpr VersionLimit kNew = {69, false};
  EXPECT_EQ(RefusalOfVersion(61, 0, kOld), "");
  EXPECT_EQ(RefusalOfVersion(45, 3, kNew), "");
  EXPECT_EQ(RefusalOfVersion(69, 0, kNew), "");
  EXPECT_EQ(RefusalOfVersion(62, 0, kOld),
            "Class file version 62.0 is for Java 18, but the class library is that of Java 17; "
            "compile with javac --release 17, or build Gangway on OpenJDK 25");
  EXPECT_TRUE(RefusalOfVersion(70, 0, kOld).ends_with("javac --release 17"));
  EXPECT_TRUE(RefusalOfVersion(70, 0, kNew).ends_with("javac --release 25"));
  EXPECT_TRUE(RefusalOfVersion(70, 0, {}).ends_with("javac --release 25"));
  EXPECT_TRUE(RefusalOfVersion(44, 0, kNew).ends_with("is not a valid version"));
  EXPECT_TRUE(RefusalOfVersion(56, 1, kNew).ends_with("is not a valid version"));
}

TEST(ClassFile, AcceptsThePreviewFeaturesOfTheLibrarysReleaseAlone) {
  EXPECT_EQ(RefusalOfVersion(69, kPreviewMinorVersion, VersionLimit{69, true}), "");
  EXPECT_EQ(RefusalOfVersion(61, kPreviewMinorVersion, {}), "");
  EXPECT_EQ(RefusalOfVersion(55, kPreviewMinorVersion, VersionLimit{69, false}), "");
  EXPECT_TRUE(RefusalOfVersion(69, kPreviewMinorVersion, VersionLimit{69, false})
                  .ends_with("run with --enable-preview"));
  EXPECT_TRUE(RefusalOfVersion(68, kPreviewMinorVersion, VersionLimit{69, true})
                  .ends_with("compile it again with javac 25"));
}

TEST(ClassFile, RefusesBadHeaders) {
  EXPECT_TRUE(ErrorOf({'P', 'K', 3, 4}).starts_with("Incompatible magic value"));
  EXPECT_TRUE(ErrorOf(ClassWriter("A", "B", kAccInterface | kAccAbstract).Finish())
                  .starts_with("Interfaces must"));
  Bytes longer = ClassWriter("A").Finish();
  longer.push_back(0);
  EXPECT_EQ(ErrorOf(longer), "Extra bytes at the end of class file");
}

TEST(ClassFile, ForgivesOldFilesWhatTheirVersionAllowed) {
  ClassWriter writer("A", "java/lang/Object", kAccInterface | kAccSuper, kJava1);
  writer.AddMethod(0, "<clinit>", "()V", Returns(0));
  writer.AddAttribute({"NestHost", {1}});
  const Accepted parsed(writer.Finish());
  EXPECT_NE(parsed.file.access & kAccAbstract, 0);
  EXPECT_EQ(parsed.file.methods.at(0).access, kAccStatic);
  EXPECT_FALSE(FindAttribute(parsed.pool(), &parsed.bytes[parsed.file.attributes], "NestHost"));
}

TEST(ClassFile, ReportsEveryTruncation) {
  const Bytes whole = LibraryClass("java/util/function/Function");
  ASSERT_FALSE(whole.empty());
  for (auto end = whole.begin(); end != whole.end(); ++end) {
    ASSERT_EQ(ErrorOf(Bytes(whole.begin(), end)), "Truncated class file") << end - whole.begin();
  }
}

TEST(ClassFile, AcceptsTheClassLibrary) {
  std::vector<std::string> names = {"java/util/stream/Collectors"};
  for (size_t i = 0; i < names.size() && i < 400; ++i) {
    const Bytes bytes = LibraryClass(names[i]);
    if (bytes.empty()) continue;
    const auto file = ParseClassFile(bytes, Trust::kUntrusted);
    ASSERT_TRUE(file.ok()) << file.status();
    EXPECT_GT(ReadEverything(bytes, *file) + 1, file->methods.size());
    const ConstantPool pool(bytes.data(), file->constant_offsets);
    for (uint32_t c = 0; c < pool.size(); ++c) {
      if (pool.tag(c) == Tag::kClass &&
          std::find(names.begin(), names.end(), pool.Text(c)) == names.end()) {
        names.emplace_back(pool.Text(c));
      }
    }
  }
  EXPECT_GT(names.size(), 400U);
}

TEST(ClassFile, WhatSurvivesDamageIsSafeToRead) {
  std::mt19937 random(1);
  int accepted = 0;
  for (const char* name :
       {"java/util/Comparator", "java/lang/Thread$State", "java/lang/constant/ConstantDesc"}) {
    const Bytes whole = LibraryClass(name);
    for (int round = 0; round < 2000; ++round) {
      Bytes bytes = whole;
      bytes[random() % bytes.size()] = static_cast<uint8_t>(random() % (round % 2 == 0 ? 256 : 20));
      const auto file = ParseClassFile(bytes, Trust::kUntrusted);
      if (file.ok()) accepted += ReadEverything(bytes, *file) > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(accepted, 500);
  EXPECT_LT(accepted, 5000);
}

}  // namespace
}  // namespace gangway::classfile
