// Makes boot snapshots, for the build and for the launcher's -Xshare:dump. One VM runs
// Rehearsal.java, only to learn which classes programs commonly load. A second VM boots cold, loads
// those, and is checked and saved. Both functions clear the process's environment.
#ifndef GANGWAY_TOOLS_SNAPSHOT_SNAPSHOT_MAKER_H_
#define GANGWAY_TOOLS_SNAPSHOT_SNAPSHOT_MAKER_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/options/options.h"

namespace gangway {

// Makes the one for the options' collector, in the folder of their class library.
absl::Status MakeSnapshot(std::string_view rehearsal_jar, Options options);

// Makes both, with the rehearsal that was installed. An empty `java_home` stands for the usual one.
absl::Status MakeSnapshotsOfImage(const std::string& java_home);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_SNAPSHOT_SNAPSHOT_MAKER_H_
