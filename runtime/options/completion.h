// The step after the last option: it works out what depends on several options or on the machine,
// and checks the options against each other.
#ifndef GANGWAY_RUNTIME_OPTIONS_COMPLETION_H_
#define GANGWAY_RUNTIME_OPTIONS_COMPLETION_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "base/os/control_groups.h"
#include "runtime/options/options.h"

namespace gangway {

inline constexpr size_t kLeastHeapBytes = size_t{2} << 20;

// What the process has to work with.
struct Machine {
  static Machine OfThisProcess();

  size_t memory_bytes;
  uint32_t cores;
  ControlGroupLimits container;
};

absl::Status CompleteOptions(Options& options, const Machine& machine = Machine::OfThisProcess());

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OPTIONS_COMPLETION_H_
