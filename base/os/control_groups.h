// The limits that Linux's control groups put on this process, as a container's or a service's
// manager sets them. Both versions of the interface are read.
#ifndef GANGWAY_BASE_OS_CONTROL_GROUPS_H_
#define GANGWAY_BASE_OS_CONTROL_GROUPS_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace gangway {

// Each is the tightest limit of the process's group and of those above it, or the greatest value
// of its type if there is none.
struct ControlGroupLimits {
  size_t memory_bytes = SIZE_MAX;
  // The quota of processor time, rounded up to whole processors.
  uint32_t processors = UINT32_MAX;
};

// `membership` is a file in the form of /proc/self/cgroup, and `mount` a folder in that of
// /sys/fs/cgroup. What cannot be read sets no limit.
ControlGroupLimits ReadControlGroupLimits(const std::string& membership, const std::string& mount);

// This process's limits, as they were when it first asked.
const ControlGroupLimits& LimitsOfProcess();

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_CONTROL_GROUPS_H_
