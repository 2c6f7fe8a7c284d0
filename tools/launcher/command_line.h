// Parses the launcher's command line: what to run, and with which arguments. The options of the VM
// itself, which hosts can give too, are parsed in runtime/options.
#ifndef GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_
#define GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/options/options.h"

namespace gangway {

struct CommandLine {
  enum class Action : uint8_t { kNone, kClass, kJar, kSource, kHelp, kVersion, kVersionToStderr };

  Action action = Action::kNone;
  Options options;
  std::string target;  // The class, jar or source file.
  std::vector<std::string> arguments;
  std::string source_release;   // Of --source.
  std::string comparison_path;  // Of --compare-gc.
};

// `words` are those after the launcher's own name. It also reads the variable CLASSPATH.
absl::StatusOr<CommandLine> ParseCommandLine(std::vector<std::string> words);

std::string Usage();

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_
