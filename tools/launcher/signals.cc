#include "tools/launcher/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>

#include "base/os/write_signals.h"
#include "runtime/diagnostics/crash/crash_report.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/dumps/heap_dump_files.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/options/options.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr int32_t kExitCodeOfSignals = 128;

std::atomic<bool> watching;

void ExitOnSignal(Vm& vm, int number) {
  int32_t code = kExitCodeOfSignals + number;
  if (JavaThread* thread = vm.threads().Add()) {
    thread->Enter([&] {
      if (CreateThreadObject(*thread, "Signal Dispatcher", /*daemon=*/true)) {
        RunShutdownHooksAndExit(*thread, code);
      }
    });
  }
  vm.Exit(code);  // In case there was no memory for the hooks.
}

void PrintThreadDump(JavaThread& thread) {
  std::string text = ThreadDump(thread);
  if (thread.vm().options().diagnostics.print_class_histogram) text += ClassHistogram(thread);
  BlockingRegion region(thread);
  if (auto* diagnostics = thread.vm().FindPart<Diagnostics>()) diagnostics->WriteReportsOrWarn();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

// Runs `inspection` on a new Java thread. That gets no java.lang.Thread, so this works even in a
// full heap.
void Inspect(Vm& vm, void (*inspection)(JavaThread&)) {
  if (JavaThread* thread = vm.threads().Add()) {
    thread->Enter([&] { inspection(*thread); });
    vm.threads().Remove(*thread);
  }
}

}  // namespace

void HandleFaults() {
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  action.sa_sigaction = [](int number, siginfo_t* fault, void* /*context*/) {
    if (number == SIGBUS && fault->si_code == BUS_ADRERR) AbandonMemoryAccess();
    // A second fault, in the report, ends the process.
    std::signal(number, SIG_DFL);
    char headline[100];
    std::snprintf(headline, sizeof(headline), "%s at address %p", strsignal(number),
                  fault->si_addr);
    ReportCrash(headline);
  };
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigaction(number, &action, nullptr);
  IgnoreWriteSignals();
}

void WatchSignals(Vm& vm) {
  sigset_t watched;
  sigemptyset(&watched);
  for (int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&watched, number);  // As under nohup.
  }
  sigaddset(&watched, SIGQUIT);
  sigaddset(&watched, SIGUSR1);
  watching = true;
  watching = vm.os_threads().Spawn([&vm, watched] {
    int number = 0;
    while (sigwait(&watched, &number) == 0 && watching) {
      if (number != SIGQUIT && number != SIGUSR1) return ExitOnSignal(vm, number);
      Inspect(vm, number == SIGQUIT ? PrintThreadDump : DumpHeapAndAnnounce);
    }
  });
  if (watching) pthread_sigmask(SIG_BLOCK, &watched, nullptr);
}

void StopWatchingSignals() {
  if (watching.exchange(false)) kill(getpid(), SIGQUIT);
}

}  // namespace gangway
