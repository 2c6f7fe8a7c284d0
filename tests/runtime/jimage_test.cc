#include <unistd.h>

#include <cstdio>

#include "tests/runtime/class_fixture.h"

namespace gangway::classfile {
namespace {

TEST(JImage, FindsAResourceByItsExactName) {
  const Accepted string(LibraryClass("java/lang/String"));
  EXPECT_EQ(string.pool().Text(string.file.this_class), "java/lang/String");
  EXPECT_FALSE(Library().Find("java.base", "module-info.class").empty());
  EXPECT_TRUE(Library().Find("java.sql", "java/lang/String.class").empty());
  EXPECT_TRUE(Library().Find("java.base", "java/lang/String").empty());
  for (int i = 0; i < 1000; ++i)
    EXPECT_TRUE(LibraryClass("java/lang/X" + std::to_string(i)).empty());
}

TEST(JImage, KnowsThePackages) {
  EXPECT_EQ(Library().ModuleOfPackage("java/util"), "java.base");
  for (const char* none : {"java", "java.util", "com/example", ""})
    EXPECT_EQ(Library().ModuleOfPackage(none), "");
}

TEST(JImage, RefusesAMissingOrTruncatedFile) {
  const std::string path = testing::TempDir() + "gangway-jimage-" + std::to_string(getpid());
  EXPECT_EQ(JImage::Open(path).status().code(), absl::StatusCode::kNotFound);
  for (const size_t size : {size_t{0}, size_t{10}, size_t{1000}, size_t{8} << 20}) {
    FILE* file = std::fopen(path.c_str(), "wb");
    ASSERT_NE(file, nullptr);
    ASSERT_EQ(std::fwrite(Library().bytes().data(), 1, size, file), size);
    ASSERT_EQ(std::fclose(file), 0);
    EXPECT_FALSE(JImage::Open(path).ok()) << size;
  }
  unlink(path.c_str());
}

}  // namespace
}  // namespace gangway::classfile
