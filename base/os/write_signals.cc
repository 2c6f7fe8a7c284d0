#include "base/os/write_signals.h"

#include <array>
#include <cerrno>
#include <ctime>

#include "base/check.h"

namespace gangway {
namespace {

constexpr std::array kWriteSignals = {SIGPIPE, SIGXFSZ};

bool signals_are_ignored = false;

}  // namespace

WriteSignalGuard::WriteSignalGuard() : mask_before_(), to_discard_() {
  if (signals_are_ignored) return;
  for (const int number : kWriteSignals) sigaddset(&to_discard_, number);
  GW_CHECK(pthread_sigmask(SIG_BLOCK, &to_discard_, &mask_before_) == 0);
  for (const int number : kWriteSignals) {
    sigset_t pending;
    if (sigismember(&mask_before_, number) == 1 && sigpending(&pending) == 0 &&
        sigismember(&pending, number) == 1) {
      sigdelset(&to_discard_, number);
    }
  }
}

WriteSignalGuard::~WriteSignalGuard() {
  if (signals_are_ignored) return;
  const int error = errno;
  const timespec no_wait = {};
  while (!succeeded_ && (sigtimedwait(&to_discard_, nullptr, &no_wait) > 0 || errno == EINTR)) {
  }
  GW_CHECK(pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr) == 0);
  errno = error;
}

void IgnoreWriteSignals() {
  for (const int number : kWriteSignals) GW_CHECK(std::signal(number, SIG_IGN) != SIG_ERR);
  signals_are_ignored = true;
}

}  // namespace gangway
