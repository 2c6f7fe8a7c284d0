// The launcher, which runs a program as `java` does. It uses the VM's C++ interface and not the C
// API, and grants the program everything.
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/base/config.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/include/gangway.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"
#include "tools/assembly/start.h"
#include "tools/launcher/command_line.h"
#include "tools/launcher/main_class.h"
#include "tools/launcher/main_method.h"
#include "tools/launcher/signals.h"
#include "tools/launcher/source_program.h"
#include "tools/report/compare_collectors.h"

namespace gangway {
namespace {

// The process ends sooner if it frees nothing, but a sanitizer has the more to check if it does.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr bool kFreesVm = true;
#else
constexpr bool kFreesVm = false;
#endif

using Action = CommandLine::Action;

constexpr int kFailure = 1;

int Report(const absl::Status& status) {
  std::fprintf(stderr, "Error: %s\n", std::string(status.message()).c_str());
  return kFailure;
}

int RunMain(JavaThread& thread, const CommandLine& line) {
  absl::StatusOr<std::string> name = line.target;
  if (line.action == Action::kJar) name = MainClassOfJar(thread, line.target);
  if (!name.ok()) return Report(name.status());
  absl::StatusOr<Class*> type = LoadMainClass(thread, *name, line.action == Action::kJar);
  if (!type.ok()) return thread.vm().exit_code() ? kFailure : Report(type.status());
  absl::StatusOr<MainMethod> main = ChooseMainMethod(thread, **type);
  if (!main.ok()) return Report(main.status());
  CallMainMethod(thread, *main, line.arguments);
  int code = thread.has_exception() ? kFailure : 0;
  FinishThread(thread);
  return code;
}

// The main thread has ended by now, so the hooks run on another, which `java` names the same.
void RunHooksOnNewThread(Vm& vm) {
  JavaThread* thread = vm.threads().Add();
  if (thread == nullptr) return;
  thread->Enter([&] {
    if (CreateThreadObject(*thread, "DestroyJavaVM", /*daemon=*/false)) RunShutdownHooks(*thread);
  });
}

int BootAndRun(Vm& vm, const CommandLine& line) {
  vm.Part<Permissions>().GrantEverything();
  vm.Part<FileTable>().set_max_open(SIZE_MAX);
  // As under `java`, a server may have all the descriptors that the process could be given.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &limit);
  }
  if (absl::Status booted = StartVm(vm); !booted.ok()) return Report(booted);
  WatchSignals(vm);

  JavaThread& thread = vm.main_thread();
  int code = 0;
  bool run_hooks = false;
  thread.Enter([&] {
    code = RunMain(thread, line);
    run_hooks = thread.vm().census().AwaitUserThreads(thread) && MayHaveShutdownHooks(thread);
  });
  if (run_hooks) RunHooksOnNewThread(vm);
  if (auto* diagnostics = vm.FindPart<Diagnostics>()) diagnostics->WriteReportsOrWarn();
  return vm.exit_code().value_or(code);
}

int Run(const CommandLine& line) {
  HandleFaults();
  auto* vm = new Vm(line.options);
  int code = BootAndRun(*vm, line);
  if (kFreesVm) {
    StopWatchingSignals();
    delete vm;
  }
  return code;
}

int RunOrCompare(CommandLine line) {
  if (line.comparison_path.empty()) return Run(line);
  absl::StatusOr<int> code =
      CompareCollectors(line.comparison_path, Options(line.options), [&](const Options& options) {
        line.options = options;
        return Run(line);
      });
  return code.ok() ? *code : Report(code.status());
}

int CompileAndRun(CommandLine line) {
  const absl::StatusOr<int> release = ReleaseOfLibrary(line.options.java_home);
  if (!release.ok()) return Report(release.status());
  SourceProgram program;
  absl::StatusOr<std::string> name =
      program.Compile(line.target, {*release, line.source_release, line.options.enable_preview},
                      line.options.class_path);
  if (!name.ok()) return Report(name.status());
  line.target = *name;
  return RunOrCompare(line);
}

int PrintVersion(const CommandLine& line) {
  const absl::StatusOr<int> release = ReleaseOfLibrary(line.options.java_home);
  if (!release.ok()) return Report(release.status());
  std::fprintf(line.action == Action::kVersion ? stdout : stderr,
               "gangway " GW_VERSION " (Java %d)\n", *release);
  return 0;
}

int Launch(std::vector<std::string> words) {
  absl::StatusOr<CommandLine> line = ParseCommandLine(std::move(words));
  if (!line.ok()) return Report(line.status());
  switch (line->action) {
    case Action::kNone:
      std::fputs(Usage().c_str(), stderr);
      return kFailure;
    case Action::kHelp:
      std::fputs(Usage().c_str(), stdout);
      return 0;
    case Action::kVersion:
    case Action::kVersionToStderr:
      return PrintVersion(*line);
    case Action::kSource:
      return CompileAndRun(*line);
    default:
      return RunOrCompare(*line);
  }
}

}  // namespace
}  // namespace gangway

int main(int argc, char** argv) {
  int code = gangway::Launch({argv + 1, argv + argc});
  if (gangway::kFreesVm) return code;
  std::fflush(nullptr);
  std::quick_exit(code);  // Daemon threads may still be running, so no destructor may.
}
