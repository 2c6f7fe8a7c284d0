// Parses the launcher's command line: what to run, and with which arguments. The options of the VM
// itself, which hosts can give too, are parsed in runtime/options.
#ifndef GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_
#define GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/options/options.h"

namespace gangway {

struct CommandLine {
  enum class Action : uint8_t {
    kNone,
    kClass,
    kJar,
    kModule,
    kSource,
    kTool,  // The launcher was run under the name of a JDK's command, such as javac.
    kListModules,
    kDescribeModule,
    kVersionOfJava,
    // These start no VM for a program.
    kVersionOfGangway,
    kHelp,
    kMakeSnapshots,
  };
  enum class Stream : uint8_t { kNone, kStdout, kStderr };

  Action action = Action::kNone;
  Options options;
  std::string target;  // The class, jar, module, source file or command.
  std::vector<std::string> arguments;
  // Where the version of Java is printed, before anything is run.
  Stream version_stream = Stream::kNone;
  std::string comparison_path;  // Of --compare-gc.
};

// `command` is the launcher's own name without its folder, and `words` are those after it. It also
// reads CLASSPATH and the variables that hold options, each of which it mentions on standard error.
absl::StatusOr<CommandLine> ParseCommandLine(std::vector<std::string> words,
                                             std::string_view command = "gangway");

std::string Usage();

}  // namespace gangway

#endif  // GANGWAY_TOOLS_LAUNCHER_COMMAND_LINE_H_
