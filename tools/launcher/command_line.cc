#include "tools/launcher/command_line.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "base/text.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/options/class_path_wildcards.h"
#include "runtime/options/option_parser.h"
#include "tools/launcher/argument_file.h"

namespace gangway {
namespace {

using Action = CommandLine::Action;

constexpr std::string_view kCompare = "--compare-gc=";
constexpr std::string_view kSource = "--source";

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

Action QueryOf(std::string_view word) {
  if (word == "--help" || word == "-help" || word == "-h" || word == "-?") return Action::kHelp;
  if (word == "--version") return Action::kVersion;
  return word == "-version" ? Action::kVersionToStderr : Action::kNone;
}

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

absl::Status TakeOptionsAndTarget(Words& words, CommandLine& line) {
  bool jar = false;
  while (line.action == Action::kNone) {
    if (absl::Status read = words.ExpandFront(); !read.ok()) return read;
    if (words.empty()) {
      return jar ? absl::InvalidArgumentError("-jar lacks its value: write -jar FILE.jar")
                 : absl::OkStatus();
    }
    std::string word = words.Take();
    if (!word.starts_with('-')) {
      line.action =
          NamesSource(word) || !line.source_release.empty() ? Action::kSource : Action::kClass;
      if (jar) line.action = Action::kJar;
      line.target = word;
    } else if (word == "-jar") {
      jar = true;
    } else if (word == kSource || word.starts_with(Cat(kSource, '='))) {
      if (word != kSource) {
        line.source_release = word.substr(kSource.size() + 1);
      } else if (!words.empty()) {
        line.source_release = words.Take();
      }
      if (line.source_release.empty())
        return absl::InvalidArgumentError("--source lacks its value: write --source 25");
    } else if (word.starts_with(kCompare) && word != kCompare) {
      line.comparison_path = word.substr(kCompare.size());
    } else if (line.action = QueryOf(word); line.action == Action::kNone) {
      if (absl::Status taken = TakeOption(word, words, line.options); !taken.ok()) return taken;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CommandLine> ParseCommandLine(std::vector<std::string> words) {
  CommandLine line;
  Options& options = line.options;
  options.properties.emplace_back(kLauncherProperty, kStandardLauncher);
  if (const char* class_path = std::getenv("CLASSPATH")) options.class_path = class_path;

  Words rest(std::move(words));
  absl::Status status = TakeOptionsAndTarget(rest, line);
  status.Update(CheckOptions(options));
  if (!status.ok()) return status;
  line.arguments = rest.Rest();

  options.class_path =
      line.action == Action::kJar ? line.target : ExpandClassPathWildcards(options.class_path);
  std::string command = line.target;
  for (const std::string& argument : line.arguments) command += " " + argument;
  std::erase_if(options.properties, [](auto& entry) { return entry.first == kCommandProperty; });
  options.properties.emplace_back(kCommandProperty, command);
  return line;
}

std::string Usage() {
  return Cat(
      "Usage: gangway [options] CLASS [arguments]\n"
      "       gangway [options] -jar FILE.jar [arguments]\n"
      "       gangway [options] FILE.java [arguments]    (compiles with the javac on PATH)\n\n"
      "Options:\n",
      OptionsHelp(),
      "  --source RELEASE                 run a source file of any name, for this release of Java\n"
      "  --compare-gc=FILE.html           run under each collector, and report side by side\n"
      "  @FILE                            read more options from a file\n"
      "  --help, --version\n\n"
      "The class path is $CLASSPATH unless given, and otherwise the working directory.\n"
      "In it, FOLDER/* stands for all the jars in a folder.\n");
}

}  // namespace gangway
