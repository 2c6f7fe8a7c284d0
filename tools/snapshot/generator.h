// The steps that turn a cold-booted VM into the boot snapshot. Each runs on that VM's main thread.
#ifndef GANGWAY_TOOLS_SNAPSHOT_GENERATOR_H_
#define GANGWAY_TOOLS_SNAPSHOT_GENERATOR_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "runtime/jdk/boot/snapshot_format.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Loads and links `classes`, initialises those on the reviewed list, and resolves what that allows.
[[nodiscard]] bool WarmUp(JavaThread& thread, const std::vector<std::string>& classes);

// Fails if the VM holds anything that would be wrong in another process. Fills in what the header
// says of properties.
absl::Status CheckAndDescribe(JavaThread& thread, SnapshotHeader& header);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_SNAPSHOT_GENERATOR_H_
