#include "base/os/control_groups.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

namespace gangway {
namespace {

// Lays the files out in a scratch folder, in which "self" stands for /proc/self/cgroup.
ControlGroupLimits LimitsOf(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + "groups-" + std::to_string(getpid());
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  const ControlGroupLimits limits = ReadControlGroupLimits(root / "self", root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST(ControlGroups, TheTightestAncestorHolds) {
  const ControlGroupLimits limits = LimitsOf({{"self", "0::/a/b:c\n"},
                                              {"a/b:c/memory.max", "max\n"},
                                              {"a/b:c/cpu.max", "150000 100000\n"},
                                              {"a/memory.max", "1000000\n"},
                                              {"a/cpu.max", "max 100000\n"},
                                              {"memory.max", "2000000\n"}});
  EXPECT_EQ(limits.memory_bytes, 1000000U);
  EXPECT_EQ(limits.processors, 2U);
}

TEST(ControlGroups, AContainerSeesItsGroupAtTheRoot) {
  const ControlGroupLimits limits =
      LimitsOf({{"self", "5:cpuset:/x\n4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n0::/"},
                {"memory/memory.limit_in_bytes", "536870912\n"},
                {"cpu/cpu.cfs_quota_us", "300000\n"},
                {"cpu/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.memory_bytes, 512U << 20);
  EXPECT_EQ(limits.processors, 3U);
}

TEST(ControlGroups, MayHaveNoLimits) {
  for (const char* membership : {"4:memory:/\n1:cpu:/\n0::/\n", "", "rubbish\n\n::\n"}) {
    const ControlGroupLimits limits =
        LimitsOf({{"self", membership},
                  {"memory/memory.limit_in_bytes", "9223372036854771712\n"},
                  {"cpu/cpu.cfs_quota_us", "-1\n"},
                  {"cpu.max", "5 0"}});
    EXPECT_EQ(limits.memory_bytes, SIZE_MAX);
    EXPECT_EQ(limits.processors, UINT32_MAX);
  }
}

}  // namespace
}  // namespace gangway
