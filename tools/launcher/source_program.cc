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

// javac takes only a name that ends in lower case, so any other gets a link in `folder`.
std::string NameForJavac(const std::string& path, const std::string& folder) {
  if (path.ends_with(".java")) return path;
  std::error_code error;
  const std::filesystem::path source = std::filesystem::absolute(path, error);
  std::string link = Cat(folder, "/", source.stem().native(), ".java");
  return symlink(source.c_str(), link.c_str()) == 0 ? link : path;
}

// Passes on javac's messages, but for those of -verbose. These tell the order in which the classes
// stand in the source, and it gives the name of the first top-level one.
std::string FilterMessages(std::FILE* messages, const std::string& folder) {
  std::string first_class;
  char* buffer = nullptr;
  size_t capacity = 0;
  while (getline(&buffer, &capacity, messages) > 0) {
    std::string_view line = buffer;
    if (!line.starts_with('[') || !line.ends_with("]\n")) {
      std::fputs(buffer, stderr);
    } else if (line.starts_with(kWrote) && line.ends_with(kClassEnd) && first_class.empty()) {
      line.remove_suffix(kClassEnd.size());
      std::string_view unique = std::string_view(folder).substr(folder.rfind('/'));
      line.remove_prefix(line.find(unique) + unique.size() + 1);
      first_class = line.substr(0, line.find('$'));
    }
  }
  std::free(buffer);
  return first_class;
}

}  // namespace

SourceProgram::~SourceProgram() {
  if (folder_.empty()) return;
  auto remove = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
  nftw(folder_.c_str(), remove, /*descriptors=*/16, FTW_DEPTH | FTW_PHYS);
}

absl::StatusOr<std::string> SourceProgram::Compile(const std::string& path,
                                                   std::string& class_path) {
  if (access(path.c_str(), R_OK) != 0) {
    return absl::NotFoundError(Cat("Could not read ", path, ": ", std::strerror(errno)));
  }
  const char* temporary = std::getenv("TMPDIR");
  std::string folder = Cat(temporary == nullptr ? "/tmp" : temporary, "/gangway-XXXXXX");
  int ends[2];
  if (mkdtemp(folder.data()) == nullptr || pipe(ends) != 0) {
    return absl::UnavailableError(Cat("Could not make ", folder, ": ", std::strerror(errno),
                                      ". Set TMPDIR to a folder that can be written."));
  }
  folder_ = folder;
  if (class_path.empty()) class_path = ".";

  pid_t child = 0;
  int failure = SpawnJavac({"javac", "-J-XX:TieredStopAtLevel=1", "-J-Duser.language=en",
                            "-verbose", "--release", "17", "-encoding", "UTF-8", "-proc:none",
                            "-cp", class_path, "-d", folder, NameForJavac(path, folder)},
                           ends[1], child);
  close(ends[1]);
  std::FILE* messages = fdopen(ends[0], "r");
  std::string first_class = FilterMessages(messages, folder);
  std::fclose(messages);
  if (failure != 0) {
    return absl::NotFoundError(
        Cat("Could not run javac: ", std::strerror(failure), ". To run ", path,
            ", put a JDK 17 or later on PATH; or compile it elsewhere and run its class."));
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) {
    return absl::InvalidArgumentError(Cat("Compilation of ", path, " failed"));
  }
  if (first_class.empty()) return absl::InvalidArgumentError(Cat(path, " declares no class"));
  class_path = Cat(folder, ":", class_path);
  return first_class;
}

}  // namespace gangway
