// The limits that docs/unsafe.md sets on jdk.unsupported. What it allows is compared with HotSpot,
// in tests/java/programs/UnsafeAccess.java.
#include <gtest/gtest.h>

#include <string>

#include "runtime/include/gangway.h"
#include "tests/permissions/fixture.h"

namespace {

class UnsafeTest : public PermissionsTest {
 protected:
  UnsafeTest() { guest_ = "UnsafeUser"; }

  void ExpectRefused(const char* action, const char* name = "") {
    const std::string answer = Try(action, name);
    EXPECT_TRUE(answer.starts_with("SecurityException") && answer.ends_with("must be trusted"))
        << action << " " << name << ": " << answer;
  }

  void ExpectChecked() {
    EXPECT_EQ(Try("own field"), "2");
    for (const char* action : {"library field",    "library static",
                               "wrong width",      "reference as number",
                               "byte as boolean",  "number as reference",
                               "wrong class",      "wrong interface",
                               "wrong element",    "constant",
                               "far offset",       "wrapped offset",
                               "fill for ever",    "fill past the end",
                               "fill an object",   "copy references",
                               "copy to booleans", "allocate",
                               "address",          "by reflection",
                               "by handle"}) {
      ExpectRefused(action);
    }
  }
};

TEST_F(UnsafeTest, EachMistakeIsRefused) {
  EXPECT_EQ(Try("allocate"),
            "SecurityException: sun.misc.Unsafe::allocateMemory would give up isolation, so the "
            "guest must be trusted");
  ExpectChecked();
  EXPECT_EQ(Try("use after cleaning"), "5");
  EXPECT_EQ(Try("unpark"), "true");
}

TEST_F(UnsafeTest, CompiledCodeChecksToo) {
  gw_config_add_option(config_, "-Xbatch");
  // An int fits at 13 places of 16 bytes, at 3 of three shorts, and in one field.
  EXPECT_EQ(Try("when hot"), "25001 [13, 0, 3, 0, 0, 1, 0, 0]");
}

TEST_F(UnsafeTest, OnlyTheGuestsFieldsAndElementsCanBeRead) {
  // Three fields of the types that are tried, one of a list, one static, three of a thread, two
  // references, and 16 bytes, 13 ints and 9 longs in an array. The other objects show nothing.
  EXPECT_EQ(Try("readable"), "[3, 1, 1, 3, 2, 38, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]");
  EXPECT_EQ(Try("aligned"), "2");
  EXPECT_EQ(Try("record"), "0");
}

TEST_F(UnsafeTest, TheOpenPackagesLeadNowhere) {
  EXPECT_EQ(Try("internals"), "[null, null]");
  ExpectRefused("define beside", "sun.misc.Unsafe");
  ExpectRefused("define beside", "sun.misc.Signal");
  ExpectThrown("look from inside", "IllegalAccessException");
  ExpectThrown("buffer address", "NoSuchFieldException");
}

TEST_F(UnsafeTest, OnlyTheGuestsOwnClassesSkipTheirConstructors) {
  EXPECT_EQ(Try("blank", "UnsafeUser$OwnList"), "true");
  for (const char* name : {"java.lang.String", "java.util.ArrayList", "UnsafeUser$OwnLoader",
                           "UnsafeUser$OwnReference", "UnsafeUser$Abstract", "[LUnsafeUser;"}) {
    ExpectThrown("blank", "InstantiationException", name);
    ExpectRefused("blank by factory", name);
  }
  for (const char* action : {"library constructor", "foreign constructor", "private method"})
    ExpectRefused(action);
}

TEST_F(UnsafeTest, EachVmOfAProcessHasItsOwnKind) {
  gw_config_allow(config_, GW_ALLOW_TRUSTED);
  testing::internal::CaptureStderr();  // The library of 25 warns.
  EXPECT_EQ(Try("allocate"), "true");
  EXPECT_EQ(Try("buffer address"), "long");
  EXPECT_EQ(Try("define beside", "sun.misc.Unsafe"), "class sun.misc.Beside");
  testing::internal::GetCapturedStderr();
  gw_vm* trusted = std::exchange(vm_, nullptr);
  gw_config_free(std::exchange(config_, gw_config_new()));
  gw_config_add_class_path(config_, getenv("GANGWAY_TEST_CLASSES"));
  ExpectChecked();
  EXPECT_EQ(gw_vm_free(trusted), nullptr);
}

TEST_F(UnsafeTest, ATenantKeepsTheChecksOfItsTemplate) {
  ExpectChecked();
  BecomeTenant(nullptr);
  ExpectChecked();
}

}  // namespace
