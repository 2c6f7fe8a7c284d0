#include "tools/launcher/signals.h"

#include <unistd.h>

#include <csignal>
#include <cstdint>

#include "runtime/calls.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr int32_t kExitCodeOfSignals = 128;

void ExitOnSignal(Vm& vm, int number) {
  int32_t code = kExitCodeOfSignals + number;
  if (JavaThread* thread = vm.threads().Add()) {
    thread->Enter([&] {
      if (CreateThreadObject(*thread, "Signal Dispatcher", /*daemon=*/true)) {
        CallStatic(*thread, "java/lang/Shutdown", "exit", "(I)V", code);
      }
    });
  }
  vm.Exit(code);  // In case there was no memory for the hooks.
}

}  // namespace

void WatchSignals(Vm& vm) {
  sigset_t watched;
  sigemptyset(&watched);
  for (int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaddset(&watched, number);  // As under nohup.
  }
  bool watching = vm.starter().Spawn([&vm, watched] {
    int number = 0;
    if (sigwait(&watched, &number) == 0) ExitOnSignal(vm, number);
  });
  if (watching) pthread_sigmask(SIG_BLOCK, &watched, nullptr);
}

}  // namespace gangway
