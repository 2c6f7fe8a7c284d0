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
#include "base/text.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/include/gangway.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/jdk/releases/programs.h"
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
#include "tools/report/compare_collectors.h"
#include "tools/snapshot/snapshot_maker.h"

namespace gangway {
namespace {

// The process ends sooner if it frees nothing, but a sanitizer has the more to check if it does.
#if defined(ABSL_HAVE_ADDRESS_SANITIZER) || defined(ABSL_HAVE_THREAD_SANITIZER)
constexpr bool kFreesVm = true;
#else
constexpr bool kFreesVm = false;
#endif

using Action = CommandLine::Action;
using Stream = CommandLine::Stream;

constexpr int kFailure = 1;

int Report(const absl::Status& status) {
  std::fprintf(stderr, "Error: %s\n", std::string(status.message()).c_str());
  return kFailure;
}

absl::StatusOr<Class*> FindMainClass(JavaThread& thread, const CommandLine& line) {
  switch (line.action) {
    case Action::kJar: {
      const absl::StatusOr<std::string> name = MainClassOfJar(thread, line.target);
      if (!name.ok()) return name.status();
      return LoadMainClass(thread, *name, /*from_manifest=*/true);
    }
    case Action::kModule:
      if (Class* type = LoadMainClassOfModule(thread, line.target)) return type;
      return absl::NotFoundError(Cat("Could not load the main class of ", line.target));
    case Action::kSource:
      return LoadToolClass(thread, SourceLauncherName(thread), "run a source file");
    case Action::kTool:
      return LoadToolClass(thread, MainClassOfTool(line.target), Cat("run ", line.target));
    default:
      return LoadMainClass(thread, line.target, /*from_manifest=*/false);
  }
}

// These two may leave an exception pending.
int RunMain(JavaThread& thread, const CommandLine& line) {
  absl::StatusOr<Class*> type = FindMainClass(thread, line);
  if (!type.ok()) return thread.vm().exit_code() ? kFailure : Report(type.status());
  absl::StatusOr<MainMethod> main = ChooseMainMethod(thread, **type);
  if (!main.ok()) return Report(main.status());
  CallMainMethod(thread, *main, line.arguments);
  return 0;
}

int Act(JavaThread& thread, const CommandLine& line) {
  if (line.version_stream != Stream::kNone)
    PrintVersionOfJava(thread, line.version_stream == Stream::kStderr);
  if (thread.has_exception() || line.action == Action::kVersionOfJava) return 0;
  if (line.action == Action::kDescribeModule) {
    DescribeModule(thread, line.target);
  } else if (line.action == Action::kListModules) {
    ListModules(thread);
  } else {
    return RunMain(thread, line);
  }
  return 0;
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
    code = Act(thread, line);
    if (thread.has_exception()) code = kFailure;
    FinishThread(thread);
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

int PrintVersionOfGangway(const CommandLine& line) {
  const absl::StatusOr<int> release = ReleaseOfLibrary(line.options.java_home);
  if (!release.ok()) return Report(release.status());
  std::printf("gangway " GW_VERSION " (Java %d)\n", *release);
  return 0;
}

int Launch(std::string_view path, std::vector<std::string> words) {
  absl::StatusOr<CommandLine> line =
      ParseCommandLine(std::move(words), path.substr(path.rfind('/') + 1));
  if (!line.ok()) return Report(line.status());
  switch (line->action) {
    case Action::kNone:
      std::fputs(Usage().c_str(), stderr);
      return kFailure;
    case Action::kHelp:
      std::fputs(Usage().c_str(), stdout);
      return 0;
    case Action::kVersionOfGangway:
      return PrintVersionOfGangway(*line);
    case Action::kMakeSnapshots: {
      const absl::Status status = MakeSnapshotsOfImage(line->options.java_home);
      return status.ok() ? 0 : Report(status);
    }
    default:
      return RunOrCompare(*line);
  }
}

}  // namespace
}  // namespace gangway

int main(int argc, char** argv) {
  int code = gangway::Launch(argv[0], {argv + 1, argv + argc});
  if (gangway::kFreesVm) return code;
  std::fflush(nullptr);
  std::quick_exit(code);  // Daemon threads may still be running, so no destructor may.
}
