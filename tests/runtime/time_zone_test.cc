#include "runtime/jdk/natives/util/time_zone.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace gangway {
namespace {

namespace fs = std::filesystem;

class TimeZoneTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "zones XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
    Write("zoneinfo/Europe/Oslo", "rules of Oslo");
    Write("zoneinfo/Europe/Rome", "rules of Rome");
    Write("zoneinfo/America/Argentina/Salta", "rules of Salta");
    Write("zoneinfo/Etc/UTC", "no rules");
    fs::create_symlink("Etc/UTC", root_ / "zoneinfo/UTC");
    fs::create_symlink("Rome", root_ / "zoneinfo/Europe/Vatican");
  }
  void TearDown() override { fs::remove_all(root_); }

  void Write(const std::string& name, const std::string& contents) {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << contents;
  }
  std::string Zone() const { return ConfiguredZone(root_, root_ / "zoneinfo"); }

  fs::path root_;
};

TEST_F(TimeZoneTest, ALinkIntoTheDatabaseGivesItsOwnName) {
  fs::create_symlink("zoneinfo/Europe/Vatican", root_ / "localtime");
  EXPECT_EQ(Zone(), "Europe/Vatican");
}

TEST_F(TimeZoneTest, ACopyIsFoundByItsContents) {
  EXPECT_EQ(Zone(), "");
  for (const auto& [contents, zone] : {std::pair{"rules of Rome", "Europe/Rome"},
                                       {"rules of Salta", "America/Argentina/Salta"},
                                       {"no rules", "UTC"},
                                       {"rules of Mars", ""}}) {
    Write("localtime", contents);
    EXPECT_EQ(Zone(), zone);
  }
}

TEST_F(TimeZoneTest, SoIsALinkToACopy) {
  Write("elsewhere/clock", "rules of Oslo");
  fs::create_symlink("elsewhere/clock", root_ / "localtime");
  EXPECT_EQ(Zone(), "Europe/Oslo");
}

TEST_F(TimeZoneTest, AWrittenNameComesBeforeTheSearch) {
  Write("localtime", "rules of Rome");
  Write("timezone", "Europe/Vatican\r\n");
  EXPECT_EQ(Zone(), "Europe/Vatican");
  Write("timezone", "\n");
  EXPECT_EQ(Zone(), "Europe/Rome");
}

}  // namespace
}  // namespace gangway
