#ifndef GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
#define GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gangway {

// The words of an @argfile, in java's syntax: white space parts them, # starts a
// comment, and inside quotes a backslash escapes a character or joins two lines.
absl::StatusOr<std::vector<std::string>> ReadArgumentFile(const std::string& path);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
