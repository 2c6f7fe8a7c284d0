#include "base/os/control_groups.h"

#include <algorithm>
#include <string_view>

#include "base/os/system_files.h"

namespace gangway {
namespace {

// It is zero for "max" and "-1", which both mean that there is no limit.
uint64_t LimitIn(std::string_view text) { return LeadingNumber<uint64_t>(text); }

void LimitMemory(uint64_t bytes, ControlGroupLimits& limits) {
  // The first version writes a number just under 2^63 for no limit.
  if (bytes != 0 && bytes < uint64_t{1} << 62)
    limits.memory_bytes = std::min(limits.memory_bytes, bytes);
}

void LimitProcessors(uint64_t quota, uint64_t period, ControlGroupLimits& limits) {
  if (quota == 0 || period == 0) return;
  limits.processors = std::min<uint64_t>(limits.processors, (quota - 1) / period + 1);
}

void ReadUnifiedGroup(const std::string& folder, ControlGroupLimits& limits) {
  LimitMemory(LimitIn(ReadSystemFile(folder + "/memory.max")), limits);
  const std::string times = ReadSystemFile(folder + "/cpu.max");  // "QUOTA PERIOD"
  LimitProcessors(LimitIn(times), LimitIn(std::string_view(times).substr(times.find(' ') + 1)),
                  limits);
}

void ReadMemoryGroup(const std::string& folder, ControlGroupLimits& limits) {
  LimitMemory(LimitIn(ReadSystemFile(folder + "/memory.limit_in_bytes")), limits);
}

void ReadProcessorGroup(const std::string& folder, ControlGroupLimits& limits) {
  if (const uint64_t quota = LimitIn(ReadSystemFile(folder + "/cpu.cfs_quota_us")))
    LimitProcessors(quota, LimitIn(ReadSystemFile(folder + "/cpu.cfs_period_us")), limits);
}

// A container may see its own group at the root, and yet be told its path on the machine. Then only
// the last step finds anything.
void ReadGroupAndAncestors(const std::string& root, std::string_view group,
                           void (*read_group)(const std::string&, ControlGroupLimits&),
                           ControlGroupLimits& limits) {
  for (; group.size() > 1 && group.starts_with('/'); group = group.substr(0, group.rfind('/')))
    read_group(root + std::string(group), limits);
  read_group(root, limits);
}

}  // namespace

ControlGroupLimits ReadControlGroupLimits(const std::string& membership, const std::string& mount) {
  ControlGroupLimits limits;
  const std::string text = ReadSystemFile(membership);
  // Each line is "ID:CONTROLLER,...:GROUP". That of the second version names no controller.
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const std::string_view group = line.substr(line.find(':') + 1);
    if (controllers.empty()) {
      ReadGroupAndAncestors(mount, group, ReadUnifiedGroup, limits);
    } else if (controllers == "memory") {
      ReadGroupAndAncestors(mount + "/memory", group, ReadMemoryGroup, limits);
    } else if (controllers == "cpu" || controllers.starts_with("cpu,") ||
               controllers.ends_with(",cpu")) {
      ReadGroupAndAncestors(mount + "/cpu", group, ReadProcessorGroup, limits);
    }
  }
  return limits;
}

const ControlGroupLimits& LimitsOfProcess() {
  static const ControlGroupLimits kLimits =
      ReadControlGroupLimits("/proc/self/cgroup", "/sys/fs/cgroup");
  return kLimits;
}

}  // namespace gangway
