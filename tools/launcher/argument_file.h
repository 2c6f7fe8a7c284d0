// Reads the files of further arguments that a command line names with @.
#ifndef GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
#define GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gangway {

// Gives the file's words. The syntax is that of `java`: white space separates words, # starts a
// comment, and inside quotes a backslash escapes a character or joins two lines.
absl::StatusOr<std::vector<std::string>> ReadArgumentFile(const std::string& path);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
