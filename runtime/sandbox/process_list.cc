#include "runtime/sandbox/process_list.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <ctime>
#include <string_view>

#include "base/os/clock.h"
#include "base/os/system_files.h"
#include "base/text.h"
#include "runtime/sandbox/subprocesses.h"

namespace gangway {
namespace {

constexpr int64_t kMillisPerSecond = 1000;

// Empty if the process has gone.
std::string ReadEntry(int64_t pid, std::string_view name) {
  return ReadSystemFile(Cat("/proc/", pid, '/', name));
}

// It is taken once, so that a process keeps its start time when the clock is set. It is in whole
// seconds, as in /proc/stat, so that other programs compute the same start times.
int64_t BootMillis() {
  static const int64_t kMillis =
      (ReadClock(CLOCK_REALTIME).value_or(0) - ReadClock(CLOCK_BOOTTIME).value_or(0)) / kSecond *
      kMillisPerSecond;
  return kMillis;
}

std::optional<ProcessStatus> ReadStatus(int64_t pid) {
  // The columns of the file, counted from 1 as in proc(5).
  enum { kState = 3, kParent = 4, kUserTicks = 14, kSystemTicks = 15, kThreads = 20, kStart = 22 };
  const std::string text = ReadEntry(pid, "stat");
  // The second column is the program's name in parentheses, which may hold any character.
  const size_t end_of_name = text.rfind(") ");
  if (end_of_name == std::string::npos) return std::nullopt;
  std::string_view rest = std::string_view(text).substr(end_of_name + 2);
  std::array<std::string_view, kStart + 1> columns;
  for (int i = kState; i <= kStart; ++i) columns[i] = TakeUntil(rest, ' ');
  const int64_t ticks_per_second = sysconf(_SC_CLK_TCK);
  return ProcessStatus{
      .pid = pid,
      .parent = LeadingNumber<int64_t>(columns[kParent]),
      .start_millis = BootMillis() +
                      LeadingNumber<int64_t>(columns[kStart]) * kMillisPerSecond / ticks_per_second,
      .cpu_nanos = (LeadingNumber<int64_t>(columns[kUserTicks]) +
                    LeadingNumber<int64_t>(columns[kSystemTicks])) *
                   (kSecond / ticks_per_second),
      // The state is that of the first thread, which others may outlive.
      .has_ended = columns[kState] == "Z" && LeadingNumber<int64_t>(columns[kThreads]) <= 1};
}

}  // namespace

std::optional<ProcessStatus> FindProcess(JavaThread& thread, int64_t pid) {
  if (!MayUseProcesses(thread)) return std::nullopt;
  const BlockingRegion region(thread);
  return ReadStatus(pid);
}

std::vector<ProcessStatus> ListProcesses(JavaThread& thread) {
  std::vector<ProcessStatus> processes;
  if (!MayUseProcesses(thread)) return processes;
  const BlockingRegion region(thread);
  DIR* folder = opendir("/proc");
  if (folder == nullptr) return processes;
  while (const dirent* entry = readdir(folder)) {
    const int64_t pid = LeadingNumber<int64_t>(entry->d_name);
    if (const std::optional<ProcessStatus> status = pid > 0 ? ReadStatus(pid) : std::nullopt)
      processes.push_back(*status);
  }
  closedir(folder);
  return processes;
}

ProcessOrigin OriginOfProcess(JavaThread& thread, int64_t pid) {
  ProcessOrigin origin;
  if (!MayUseProcesses(thread)) return origin;
  const BlockingRegion region(thread);
  const std::string folder = Cat("/proc/", pid);
  if (struct stat status; stat(folder.c_str(), &status) == 0) origin.user = status.st_uid;
  std::array<char, PATH_MAX> path;
  if (const ssize_t size = readlink((folder + "/exe").c_str(), path.data(), path.size()); size > 0)
    origin.executable.assign(path.data(), size);
  const std::string line = ReadEntry(pid, "cmdline");
  for (std::string_view rest = line; !rest.empty();)
    origin.words.emplace_back(TakeUntil(rest, '\0'));
  return origin;
}

}  // namespace gangway
