// One thread waits for the signals that the launcher itself acts on, which all threads block. A
// signal that Java code asks for later cannot be blocked in threads that are already running. So it
// gets a handler, which passes it on to the same thread as the value of a SIGRTMIN.
#include "tools/launcher/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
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
#include "runtime/jdk/hosting/signal_owner.h"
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
sigset_t watched;  // It does not change once the watching thread runs.
std::array<std::atomic<SignalAction>, NSIG> actions;
// At first, kDefault for a signal that asks to exit means that the shutdown hooks run. Once Java
// code has asked for the default, it means the system's.
std::array<std::atomic<bool>, NSIG> java_has_chosen_default;

bool AsksToExit(int number) { return number == SIGINT || number == SIGTERM || number == SIGHUP; }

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

// False if there was no memory for the handler's thread.
bool CallJava(Vm& vm, int number) {
  JavaThread* thread = vm.threads().Add();
  if (thread == nullptr) return false;
  bool has_started = false;
  thread->Enter([&] {
    if (!CreateThreadObject(*thread, "Signal Dispatcher", /*daemon=*/true)) return;
    DispatchSignal(*thread, number);
    has_started = !thread->has_exception();
    FinishThread(*thread);
  });
  vm.threads().Remove(*thread);
  return has_started;
}

// Lets a watched signal have the effect that the system gives it, which is to end the process.
void DieOf(int number) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(number);
}

void Serve(Vm& vm, int number) {
  if (number <= 0 || number >= NSIG) return;  // Another process has sent a SIGRTMIN.
  const SignalAction action = actions[number];
  if (action == SignalAction::kCallJava) {
    // A process whose heap is full must still be able to end.
    if (!CallJava(vm, number) && AsksToExit(number)) ExitOnSignal(vm, number);
  } else if (action == SignalAction::kIgnore) {
    return;
  } else if (number == SIGQUIT || number == SIGUSR1) {
    Inspect(vm, number == SIGQUIT ? PrintThreadDump : DumpHeapAndAnnounce);
  } else if (AsksToExit(number)) {
    java_has_chosen_default[number] ? DieOf(number) : ExitOnSignal(vm, number);
  }
}

void PassToWatcher(int number) {
  const int error = errno;
  sigqueue(getpid(), SIGRTMIN, {.sival_int = number});
  errno = error;
}

SignalAction SetAction(int number, SignalAction action) {
  for (const int reserved : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGQUIT}) {
    if (number == reserved) return SignalAction::kRefused;
  }
  if (sigismember(&watched, number) != 1) {
    // One of these that the process was started to ignore, as under nohup, stays ignored.
    if (AsksToExit(number)) return SignalAction::kIgnore;
    struct sigaction handling = {};
    handling.sa_flags = SA_RESTART;
    handling.sa_handler = action == SignalAction::kCallJava ? PassToWatcher
                          : action == SignalAction::kIgnore ? SIG_IGN
                                                            : SIG_DFL;
    if (sigaction(number, &handling, nullptr) != 0) return SignalAction::kRefused;
  }
  if (action == SignalAction::kDefault) java_has_chosen_default[number] = true;
  return actions[number].exchange(action);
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
  sigemptyset(&watched);
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction inherited = {};
    const bool is_ignored =
        sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
    // If SIGCHLD stayed ignored, the system would drop the exit values of the program's children.
    if (is_ignored && number == SIGCHLD) {
      std::signal(number, SIG_DFL);
    } else if (is_ignored) {
      actions[number] = SignalAction::kIgnore;
    } else if (AsksToExit(number)) {
      sigaddset(&watched, number);
    }
  }
  actions[SIGQUIT] = actions[SIGUSR1] = SignalAction::kDefault;
  for (int number : {SIGQUIT, SIGUSR1, SIGRTMIN}) sigaddset(&watched, number);
  watching = true;
  watching = vm.os_threads().Spawn([&vm] {
    while (true) {
      siginfo_t signal;
      const int number = sigwaitinfo(&watched, &signal);
      if (!watching || (number < 0 && errno != EINTR)) return;
      if (number > 0) Serve(vm, number == SIGRTMIN ? signal.si_value.sival_int : number);
    }
  });
  if (!watching) return;
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  vm.Part<SignalOwner>().set_action = SetAction;
}

void StopWatchingSignals() {
  if (watching.exchange(false)) kill(getpid(), SIGQUIT);
}

}  // namespace gangway
