// The natives of Process, ProcessHandle and the environment. A guest that has not been granted
// subprocesses knows the id of its own process, and finds no other.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/sizes.h"
#include "base/text.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/releases/processes.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/process_list.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/subprocesses.h"

namespace gangway {
namespace {

// The library's values for a start time that is not known, and for a process that does not exist.
constexpr int64_t kAnyStartTime = 0;
constexpr int64_t kNoProcess = -1;

// The library passes texts as an array of bytes, in which a zero ends each.
std::vector<std::string> TextsIn(Object* block, int32_t count) {
  std::vector<std::string> texts(count);
  std::string_view rest(block->elements<char>(), block->length());
  for (std::string& text : texts) text = TakeUntil(rest, '\0');
  return texts;
}

// The copies of a command lie outside the memory limit, so one that Linux would refuse whatever its
// settings is not copied at all. Linux counts a pointer for each text too.
bool IsTooLong(std::initializer_list<Handle> blocks, int64_t text_count) {
  constexpr size_t kMostBytes = 6 * kMiB;
  size_t bytes = text_count * sizeof(char*);
  for (const Handle block : blocks) bytes += block ? block->length() : 0;
  return bytes > kMostBytes;
}

int32_t Start(JavaThread& thread, Handle /*self*/, int32_t /*mechanism*/, Handle /*helper*/,
              Handle program, Handle arguments, int32_t argument_count, Handle variables,
              int32_t variable_count, Handle directory, Handle streams,
              bool joins_error_to_output) {
  if (!MayUseProcesses(thread)) {
    // A library that looks for an optional program expects this exception, and carries on.
    Throw(thread, jdk::kIOException, "The host has not granted subprocesses");
    return 0;
  }
  int64_t pid = -E2BIG;
  if (!IsTooLong({program, arguments, variables, directory},
                 int64_t{argument_count} + variable_count)) {
    Command command = {.words = TextsIn(*arguments, argument_count),
                       .directory = directory ? TextsIn(*directory, 1).front() : "",
                       .joins_error_to_output = joins_error_to_output};
    command.words.insert(command.words.begin(), TextsIn(*program, 1).front());
    if (variables) command.environment = TextsIn(*variables, variable_count);
    std::copy_n(streams->elements<int32_t>(), command.streams.size(), command.streams.begin());
    pid = thread.vm().Part<Subprocesses>().Start(thread, command);
    std::ranges::copy(command.streams, streams->elements<int32_t>());
  }
  if (pid < 0) Throw(thread, jdk::kIOException, DescribeFailedStart(thread, pid));
  return static_cast<int32_t>(pid);
}

// The library calls it on a thread of its own for each process.
int32_t AwaitExit(JavaThread& thread, int64_t pid, bool is_own_child) {
  // Upon this answer the library asks now and then whether the process is still alive.
  constexpr int32_t kCannotWait = -2;
  if (is_own_child) return thread.vm().Part<Subprocesses>().Reap(thread, pid);
  return AwaitProcess(thread, pid) == 0 ? 0 : kCannotWait;
}

int64_t CurrentPid(JavaThread& /*thread*/) { return getpid(); }

// A process is no longer alive once a wait for it has ended, even if its parent is slow to reap it.
// The guest's own child lasts until Process has its exit value, so that its handle has a start
// time.
bool IsAlive(JavaThread& thread, const ProcessStatus& process) {
  return !process.has_ended || thread.vm().Part<Subprocesses>().Has(process.pid);
}

int64_t StartTime(JavaThread& thread, int64_t pid) {
  const std::optional<ProcessStatus> process = FindProcess(thread, pid);
  if (process && IsAlive(thread, *process)) return process->start_millis;
  return pid == getpid() ? kAnyStartTime : kNoProcess;
}

int64_t Parent(JavaThread& thread, int64_t pid, int64_t start_time) {
  const std::optional<ProcessStatus> process = FindProcess(thread, pid);
  return process && (start_time == kAnyStartTime || start_time == process->start_millis)
             ? process->parent
             : kNoProcess;
}

// Lists the children of `parent`, or all processes if that is 0. It gives their number even if the
// arrays are too short, and the library then asks again.
int32_t List(JavaThread& thread, int64_t parent, Handle pids, Handle parents, Handle start_times) {
  std::vector<ProcessStatus> processes = ListProcesses(thread);
  if (processes.empty()) processes.push_back({.pid = getpid(), .start_millis = kAnyStartTime});
  int32_t count = 0;
  for (const ProcessStatus& process : processes) {
    if ((parent != 0 && process.parent != parent) || !IsAlive(thread, process)) continue;
    if (count < pids->length()) {
      pids->elements<int64_t>()[count] = process.pid;
      if (parents) parents->elements<int64_t>()[count] = process.parent;
      if (start_times) start_times->elements<int64_t>()[count] = process.start_millis;
    }
    ++count;
  }
  return count;
}

bool Destroy(JavaThread& thread, int64_t pid, int64_t start_time, bool forcibly) {
  return SignalProcess(thread, pid, start_time, forcibly ? SIGKILL : SIGTERM);
}

void FillInfo(JavaThread& thread, Handle info, int64_t pid) {
  const std::optional<ProcessStatus> process = FindProcess(thread, pid);
  if (!process) return;
  SetField(thread, *info, jdk::kProcessInfoStartTime, process->start_millis);
  SetField(thread, *info, jdk::kProcessInfoCpuTime, process->cpu_nanos);
  const ProcessOrigin origin = OriginOfProcess(thread, pid);
  const std::optional<Principal> user = origin.user ? FindUser(thread, *origin.user) : std::nullopt;
  if (user && !FillField(thread, info, jdk::kProcessInfoUser, NewString(thread, user->name)))
    return;
  if (origin.words.empty()) return;
  std::string line = origin.words.front();
  const std::string command = origin.executable.empty() ? line : origin.executable;
  const auto arguments = std::span(origin.words).subspan(1);
  for (const std::string& argument : arguments) line += Cat(' ', argument);
  if (FillField(thread, info, jdk::kProcessInfoCommand, NewString(thread, command)) &&
      FillField(thread, info, jdk::kProcessInfoCommandLine, NewString(thread, line)) &&
      !arguments.empty()) {
    FillField(thread, info, jdk::kProcessInfoArguments, NewStringArray(thread, arguments));
  }
}

// Gives the bytes of each variable's name and then of its value.
Object* Environment(JavaThread& thread) {
  const std::vector<std::string> parts = VisibleEnvironment(thread);
  return NewArrayFrom(thread, &thread.universe().ArrayOfType(BasicType::kByte), parts.size(),
                      [&](size_t i) { return NewBytes(thread, parts[i]); });
}

}  // namespace

NativeTable ProcessNatives() {
  constexpr std::string_view kProcess = "java/lang/ProcessImpl";
  constexpr std::string_view kHandle = "java/lang/ProcessHandleImpl";
  static constexpr NativeEntry kEntries[] = {
      Native<Environment>("java/lang/ProcessEnvironment", "environ", "()[[B"),
      NoOp(kProcess, "init", "()V"),
      Native<Start>(kProcess, "forkAndExec", "(I[B[B[BI[BI[B[IZ)I"),
      NoOp(kHandle, "initNative", "()V"),
      Native<AwaitExit>(kHandle, "waitForProcessExit0", "(JZ)I"),
      Native<CurrentPid>(kHandle, "getCurrentPid0", "()J"),
      Native<StartTime>(kHandle, "isAlive0", "(J)J"),
      Native<Parent>(kHandle, "parent0", "(JJ)J"),
      Native<List>(kHandle, "getProcessPids0", "(J[J[J[J)I"),
      Native<Destroy>(kHandle, "destroy0", "(JJZ)Z"),
      Native<FillInfo>(jdk::kProcessInfo, "info0", "(J)V"),
  };
  return kEntries;
}

}  // namespace gangway
