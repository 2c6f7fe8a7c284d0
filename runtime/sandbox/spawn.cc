#include "runtime/sandbox/spawn.h"

#include <spawn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "base/check.h"
#include "base/text.h"

namespace gangway {
namespace {

std::vector<char*> PointersTo(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// These two give 0 or an errno, as posix_spawn's own functions do.
int AddActions(posix_spawn_file_actions_t& actions, const Program& program) {
  int number = 0;
  for (const int source : program.streams) {
    GW_ASSERT(source > STDERR_FILENO);
    if (const int error = posix_spawn_file_actions_adddup2(&actions, source, number++))
      return error;
  }
  // The host may well have descriptors that are not marked close-on-exec.
  if (const int error = posix_spawn_file_actions_addclosefrom_np(&actions, number)) return error;
  return posix_spawn_file_actions_addchdir_np(&actions, program.directory.c_str());
}

// A VM's threads block nearly every signal, and many hosts ignore the three below. A program would
// inherit both, and then fail to end at a closed pipe, or to wait for children of its own.
int ResetSignals(posix_spawnattr_t& attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  if (const int error = posix_spawnattr_setsigmask(&attributes, &signals)) return error;
  for (const int number : {SIGPIPE, SIGXFSZ, SIGCHLD}) sigaddset(&signals, number);
  if (const int error = posix_spawnattr_setsigdefault(&attributes, &signals)) return error;
  return posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

int64_t SpawnWords(const Program& program, const std::vector<std::string>& words) {
  posix_spawn_file_actions_t actions;
  if (const int error = posix_spawn_file_actions_init(&actions)) return -error;
  pid_t child = 0;
  posix_spawnattr_t attributes;
  int error = posix_spawnattr_init(&attributes);
  if (error == 0) {
    error = AddActions(actions, program);
    if (error == 0) error = ResetSignals(attributes);
    if (error == 0) {
      error = posix_spawnp(&child, words.front().c_str(), &actions, &attributes,
                           PointersTo(words).data(), PointersTo(program.environment).data());
    }
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : -error;
}

// The file that posix_spawnp has found for the program, which it does not tell.
std::string FindOnPath(const Program& program) {
  const std::string& name = program.words.front();
  if (name.find('/') != std::string::npos) return name;
  const char* variable = std::getenv("PATH");
  for (std::string_view rest = variable != nullptr ? variable : "/bin:/usr/bin"; !rest.empty();) {
    const std::string_view folder = TakeUntil(rest, ':');
    std::string path =
        Cat(folder.starts_with('/') ? "" : Cat(program.directory, '/'), folder, '/', name);
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return name;
}

}  // namespace

int64_t Spawn(const Program& program) {
  const int64_t result = SpawnWords(program, program.words);
  if (result != -ENOEXEC) return result;
  // As in a shell and under `java`, an executable file without a "#!" line is a shell script.
  std::vector<std::string> words = program.words;
  words.front() = FindOnPath(program);
  words.insert(words.begin(), "/bin/sh");
  return SpawnWords(program, words);
}

}  // namespace gangway
