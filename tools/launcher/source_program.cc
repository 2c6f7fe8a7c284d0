#include "tools/launcher/source_program.h"

#include <ftw.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "base/text.h"

namespace gangway {
namespace {

constexpr std::string_view kWrote = "[wrote ";
constexpr std::string_view kClassEnd = ".class]\n";

// Starts javac with its messages going to `pipe_end`, and gives 0 or an errno.
int SpawnJavac(std::vector<std::string> words, int pipe_end, pid_t& child) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe_end, STDERR_FILENO);
  int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

// javac takes only a name that ends in ".java", so any other file is copied into `folder`. That
// may be a script, whose first line is then left blank.
std::string NameForJavac(const std::string& path, const std::string& folder) {
  if (path.ends_with(".java")) return path;
  std::ifstream in(path, std::ios::binary);
  std::string text(std::istreambuf_iterator<char>(in), {});
  if (text.starts_with("#!")) text.erase(0, text.find('\n'));
  std::string copy = Cat(folder, "/", std::filesystem::path(path).stem().native(), ".java");
  return std::ofstream(copy, std::ios::binary) << text << std::flush ? copy : path;
}

// What one run of javac gave.
struct Compilation {
  int status = 0;  // As waitpid gives it.
  std::string messages;
  std::string first_class;
};

// Keeps javac's messages, but for those of -verbose. These tell the order in which the classes
// stand in the source, and so the name of the first top-level one.
void ReadMessages(std::FILE* messages, const std::string& folder, Compilation& result) {
  char* buffer = nullptr;
  size_t capacity = 0;
  while (getline(&buffer, &capacity, messages) > 0) {
    std::string_view line = buffer;
    if (!line.starts_with('[') || !line.ends_with("]\n")) {
      result.messages += line;
    } else if (line.starts_with(kWrote) && line.ends_with(kClassEnd) &&
               result.first_class.empty()) {
      line.remove_suffix(kClassEnd.size());
      std::string_view unique = std::string_view(folder).substr(folder.rfind('/'));
      line.remove_prefix(line.find(unique) + unique.size() + 1);
      result.first_class = line.substr(0, line.find('$'));
    }
  }
  std::free(buffer);
}

// Writes the classes into `folder`. Gives 0, or the errno for which javac could not be run.
int RunJavac(std::vector<std::string> words, const std::string& folder, Compilation& result) {
  words.insert(words.begin(),
               {"javac", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en", "-verbose",
                "-encoding", "UTF-8", "-proc:none", "-Xlint:-options", "-d", folder});
  int ends[2];
  if (pipe(ends) != 0) return errno;
  pid_t child = 0;
  const int failure = SpawnJavac(std::move(words), ends[1], child);
  close(ends[1]);
  std::FILE* messages = fdopen(ends[0], "r");
  result = {};
  ReadMessages(messages, folder, result);
  std::fclose(messages);
  if (failure != 0) return failure;
  return waitpid(child, &result.status, 0) < 0 ? errno : 0;
}

}  // namespace

SourceProgram::~SourceProgram() {
  if (folder_.empty()) return;
  auto remove = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
  nftw(folder_.c_str(), remove, /*descriptors=*/16, FTW_DEPTH | FTW_PHYS);
}

absl::StatusOr<std::string> SourceProgram::Compile(const std::string& path,
                                                   const SourceLevel& level,
                                                   std::string& class_path) {
  if (access(path.c_str(), R_OK) != 0) {
    return absl::NotFoundError(Cat("Could not read ", path, ": ", std::strerror(errno)));
  }
  const char* temporary = std::getenv("TMPDIR");
  std::string folder = Cat(temporary == nullptr ? "/tmp" : temporary, "/gangway-XXXXXX");
  if (mkdtemp(folder.data()) == nullptr) {
    return absl::UnavailableError(Cat("Could not make ", folder, ": ", std::strerror(errno),
                                      ". Set TMPDIR to a folder that can be written."));
  }
  folder_ = folder;
  if (class_path.empty()) class_path = ".";

  const std::string release =
      level.chosen_release.empty() ? Cat(level.library_release) : level.chosen_release;
  const std::vector<std::string> inputs = {"-cp", class_path, NameForJavac(path, folder)};
  std::vector<std::string> words = inputs;
  words.insert(words.begin(), {"--release", release});
  if (level.preview) words.insert(words.begin(), "--enable-preview");
  Compilation result;
  int failure = RunJavac(words, folder, result);
  // A javac that is older than the library can still compile a program that uses nothing newer.
  const bool is_older =
      level.chosen_release.empty() &&
      result.messages.find(Cat("release version ", release, " not supported")) != std::string::npos;
  if (is_older) failure = RunJavac(inputs, folder, result);
  if (failure != 0) {
    return absl::NotFoundError(
        Cat("Could not run javac: ", std::strerror(failure), ". To run ", path, ", put a JDK ",
            release, " or later on PATH; or compile it elsewhere and run its class."));
  }
  std::fputs(result.messages.c_str(), stderr);
  if (result.status != 0) {
    return absl::InvalidArgumentError(
        Cat("Compilation of ", path, " failed",
            is_older ? Cat(". The javac on PATH is older than Java ", release,
                           ": if the program is not, put a newer JDK first on PATH.")
                     : ""));
  }
  if (result.first_class.empty())
    return absl::InvalidArgumentError(Cat(path, " declares no class"));
  class_path = Cat(folder, ":", class_path);
  return result.first_class;
}

}  // namespace gangway
