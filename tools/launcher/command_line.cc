#include "tools/launcher/command_line.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "base/text.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/options/class_path_wildcards.h"
#include "runtime/options/completion.h"
#include "runtime/options/option_parser.h"
#include "tools/launcher/argument_file.h"

namespace gangway {
namespace {

using Action = CommandLine::Action;
using Stream = CommandLine::Stream;

constexpr std::string_view kCompare = "--compare-gc=";
// The variables that hold options, in the order in which they apply. Tools ignore the second.
constexpr const char* kFirstVariable = "JAVA_TOOL_OPTIONS";
constexpr const char* kLauncherVariable = "JDK_JAVA_OPTIONS";
constexpr const char* kLastVariable = "_JAVA_OPTIONS";

// The words still to be parsed. Argument files are read only up to the main class,
// and do not nest.
class Words {
 public:
  explicit Words(std::vector<std::string> words) : words_(std::move(words)) {}

  // If the next word is @FILE, puts the file's words in its place. @@ stands for a plain @.
  absl::Status ExpandFront() {
    while (!empty() && next_ >= expanded_ && words_[next_].starts_with('@')) {
      std::vector<std::string> contents = {words_[next_].substr(1)};
      if (!contents[0].starts_with('@')) {
        auto read = ReadArgumentFile(contents[0]);
        if (!read.ok()) return read.status();
        contents = *std::move(read);
      }
      words_.insert(words_.erase(Position()), contents.begin(), contents.end());
      expanded_ = next_ + contents.size();
    }
    return absl::OkStatus();
  }

  bool empty() const { return next_ == words_.size(); }
  std::string Take() { return words_[next_++]; }
  std::vector<std::string> Rest() { return {Position(), words_.end()}; }

 private:
  std::vector<std::string>::iterator Position() {
    return words_.begin() + static_cast<ptrdiff_t>(next_);
  }

  std::vector<std::string> words_;
  size_t next_ = 0;
  // The words before this index need no expanding, since they came from a file.
  size_t expanded_ = 0;
};

// A word that ends in ".JAVA" or the like could also name a class, so it counts as a source only if
// there is such a file.
bool NamesSource(const std::string& word) {
  return word.ends_with(".java") ||
         (absl::EndsWithIgnoreCase(word, ".java") && access(word.c_str(), F_OK) == 0);
}

absl::Status TakeOption(std::string_view word, Words& words, Options& options) {
  // The option is tried alone first. Only one that takes a separate value fails that way and then
  // succeeds with the next word.
  std::vector<std::string_view> option = {word};
  absl::Status alone = ParseOption(option, options).status();
  if (alone.ok()) return alone;
  if (absl::Status read = words.ExpandFront(); !read.ok()) return read;
  if (words.empty()) return alone;
  std::string value = words.Take();
  option.emplace_back(value);
  return ParseOption(option, options).status();
}

void SetProperty(Options& options, std::string_view name, std::string_view value) {
  std::erase_if(options.properties, [&](auto& entry) { return entry.first == name; });
  options.properties.emplace_back(name, value);
}

// Applies the launcher's own options that take no value. False if `word` is none of them.
bool TakeSwitch(std::string_view word, std::string_view command, CommandLine& line) {
  if (word == "--help" || word == "-help" || word == "-h" || word == "-?") {
    line.action = Action::kHelp;
  } else if (word == "--version" && command != "java") {
    line.action = Action::kVersionOfGangway;
  } else if (word == "--version" || word == "-version") {
    line.action = Action::kVersionOfJava;
    line.version_stream = word == "-version" ? Stream::kStderr : Stream::kStdout;
  } else if (word == "--show-version" || word == "-showversion") {
    line.version_stream = word == "-showversion" ? Stream::kStderr : Stream::kStdout;
  } else if (word == "--list-modules") {
    line.action = Action::kListModules;
  } else if (word == "-Xshare:dump") {
    line.action = Action::kMakeSnapshots;
  } else if (word.starts_with(kCompare) && word != kCompare) {
    line.comparison_path = word.substr(kCompare.size());
  } else {
    return false;
  }
  return true;
}

// The launcher's own options that take a value, as the next word or after "=".
struct OptionWithValue {
  std::string_view name;
  std::string_view example;
  Action action;  // For which the value is the target. It is kNone for --source.
};
constexpr OptionWithValue kOptionsWithValues[] = {
    {"-m", "MODULE/CLASS", Action::kModule},
    {"--module", "MODULE/CLASS", Action::kModule},
    {"-d", "MODULE", Action::kDescribeModule},
    {"--describe-module", "MODULE", Action::kDescribeModule},
    {"--source", "25", Action::kNone},
};

// Applies an option of the launcher's that has a value, or else one of the VM's.
absl::Status TakeOtherOption(const std::string& word, Words& words, CommandLine& line) {
  std::string_view attached = word;
  const std::string_view name = TakeUntil(attached, '=');
  const auto* option = std::ranges::find(kOptionsWithValues, name, &OptionWithValue::name);
  if (option == std::end(kOptionsWithValues)) return TakeOption(word, words, line.options);
  std::string value(attached);
  if (word == name) {
    if (absl::Status read = words.ExpandFront(); !read.ok()) return read;
    if (!words.empty()) value = words.Take();
  }
  if (value.empty()) {
    return absl::InvalidArgumentError(
        Cat(name, " lacks its value: write ", name, " ", option->example));
  }
  line.action = option->action;
  if (option->action == Action::kNone) {
    SetProperty(line.options, kSourceReleaseProperty, value);
  } else {
    line.target = value;
  }
  return absl::OkStatus();
}

absl::Status TakeOptionsAndTarget(Words& words, std::string_view command, CommandLine& line) {
  bool jar = false;
  while (line.action == Action::kNone) {
    if (absl::Status read = words.ExpandFront(); !read.ok()) return read;
    if (words.empty()) {
      return jar ? absl::InvalidArgumentError("-jar lacks its value: write -jar FILE.jar")
                 : absl::OkStatus();
    }
    std::string word = words.Take();
    if (!word.starts_with('-')) {
      const bool is_source =
          NamesSource(word) || line.options.FindProperty(kSourceReleaseProperty) != nullptr;
      line.action = is_source ? Action::kSource : Action::kClass;
      if (jar) line.action = Action::kJar;
      line.target = word;
    } else if (word == "-jar") {
      jar = true;
    } else if (!TakeSwitch(word, command, line)) {
      if (absl::Status taken = TakeOtherOption(word, words, line); !taken.ok()) return taken;
    }
  }
  return absl::OkStatus();
}

// For words that do not come from the command line, and so must not say what is to be done.
absl::Status TakeOnlyOptions(std::vector<std::string> list, std::string_view origin,
                             CommandLine& line) {
  Words words(std::move(list));
  const Action action = std::exchange(line.action, Action::kNone);
  const absl::Status status = TakeOptionsAndTarget(words, "", line);
  if (!status.ok())
    return absl::InvalidArgumentError(Cat(std::string(status.message()), " (in ", origin, ")"));
  if (std::exchange(line.action, action) == Action::kNone) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Cat(origin,
          " may hold only options. Give what is to be run, and any option such as -version "
          "that runs nothing, on the command line."));
}

// Options that a user may not know to be set are not applied in silence.
void MentionVariable(const char* prefix, const char* name) {
  if (const char* text = std::getenv(name))
    std::fprintf(stderr, "%sPicked up %s: %s\n", prefix, name, text);
}

absl::Status TakeVariable(const char* name, CommandLine& line) {
  const char* text = std::getenv(name);
  if (text == nullptr) return absl::OkStatus();
  auto words = SplitVariable(name, text);
  return words.ok() ? TakeOnlyOptions(*std::move(words), name, line) : words.status();
}

// A word that begins with -J holds an option for the VM. All others are the tool's.
absl::Status TakeWordsOfTool(std::vector<std::string> words, CommandLine& line) {
  std::vector<std::string> options;
  bool is_class_path = false;
  for (std::string& word : words) {
    if (word.starts_with("-J")) {
      options.push_back(word.substr(2));
      continue;
    }
    line.arguments.push_back(is_class_path ? ExpandClassPathWildcards(word) : word);
    is_class_path = word == "-cp" || word == "-classpath" || word == "--class-path";
  }
  SetProperty(line.options, kToolHomeProperty, "");
  if (const std::string inherited = std::exchange(line.options.class_path, {}); !inherited.empty())
    SetProperty(line.options, kToolClassPathProperty, ExpandClassPathWildcards(inherited));
  return TakeOnlyOptions(std::move(options), "-J", line);
}

absl::Status TakeWordsOfJava(std::vector<std::string> words, std::string_view command,
                             CommandLine& line) {
  Words rest(std::move(words));
  absl::Status status = TakeVariable(kLauncherVariable, line);
  if (status.ok()) status = TakeOptionsAndTarget(rest, command, line);
  line.arguments = rest.Rest();
  return status;
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(std::vector<std::string> words,
                                             std::string_view command) {
  CommandLine line;
  Options& options = line.options;
  options.heap_sizing.owns_process = true;
  options.properties.emplace_back(kLauncherProperty, kStandardLauncher);
  if (const char* class_path = std::getenv("CLASSPATH")) options.class_path = class_path;
  if (!MainClassOfTool(command).empty()) {
    line.action = Action::kTool;
    line.target = command;
  } else {
    MentionVariable("NOTE: ", kLauncherVariable);
  }
  MentionVariable("", kFirstVariable);
  MentionVariable("", kLastVariable);

  absl::Status status = TakeVariable(kFirstVariable, line);
  if (status.ok()) {
    status = line.action == Action::kTool ? TakeWordsOfTool(std::move(words), line)
                                          : TakeWordsOfJava(std::move(words), command, line);
  }
  if (status.ok()) status = TakeVariable(kLastVariable, line);
  if (status.ok()) status = CompleteOptions(options);
  if (!status.ok()) return status;

  options.class_path =
      line.action == Action::kJar ? line.target : ExpandClassPathWildcards(options.class_path);
  if (line.action == Action::kModule)
    SetProperty(options, kMainModuleProperty, line.target.substr(0, line.target.find('/')));
  std::string whole = line.target;
  for (const std::string& argument : line.arguments) whole += " " + argument;
  SetProperty(options, kCommandProperty, whole);
  if (line.action == Action::kSource) line.arguments.insert(line.arguments.begin(), line.target);
  return line;
}

std::string Usage() {
  return Cat(
      "Usage: gangway [options] CLASS [arguments]\n"
      "       gangway [options] -jar FILE.jar [arguments]\n"
      "       gangway [options] -m MODULE[/CLASS] [arguments]\n"
      "       gangway [options] FILE.java [arguments]\n\n"
      "Options:\n",
      OptionsHelp(),
      "  --source RELEASE                 run a source file of any name, for this release of Java\n"
      "  --compare-gc=FILE.html           run under each collector, and report side by side\n"
      "  @FILE                            read more options from a file\n"
      "  --list-modules                   list the modules that can be resolved\n"
      "  --describe-module MODULE         print what a module requires and exports\n"
      "  -Xshare:dump                     make the boot snapshots for the image of --java-home\n"
      "  -version                         print the version of Java, as java does\n"
      "  -showversion                     print that, and go on\n"
      "  --help, --version\n\n"
      "Options also come from JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS.\n"
      "The class path is $CLASSPATH unless given, and otherwise the working directory.\n"
      "In it, FOLDER/* stands for all the jars in a folder.\n");
}

}  // namespace gangway
