// The launcher's --compare-gc, which runs one program under each collector.
#ifndef GANGWAY_TOOLS_REPORT_COMPARE_COLLECTORS_H_
#define GANGWAY_TOOLS_REPORT_COMPARE_COLLECTORS_H_

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "runtime/options/options.h"

namespace gangway {

// Calls `run` in one child process for each collector, in turn, and writes their
// GC reports side by side to `path`. Gives the first exit code that is not 0.
// The process must have no other thread yet.
absl::StatusOr<int> CompareCollectors(const std::string& path, const Options& options,
                                      const std::function<int(const Options&)>& run);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_REPORT_COMPARE_COLLECTORS_H_
