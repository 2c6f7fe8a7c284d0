// Reads further arguments: from the files that a command line names with @, and from variables.
#ifndef GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
#define GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace gangway {

// Gives the file's words. The syntax is that of `java`: white space separates words, # starts a
// comment, and inside quotes a backslash escapes a character or joins two lines.
absl::StatusOr<std::vector<std::string>> ReadArgumentFile(const std::string& path);

// Gives the words of a variable such as JAVA_TOOL_OPTIONS. White space separates them, except
// inside quotes. Nothing else is special.
absl::StatusOr<std::vector<std::string>> SplitVariable(std::string_view name,
                                                       std::string_view text);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_ARGUMENT_FILE_H_
