// Keeps a failed write from ending the host's process.
#ifndef GANGWAY_BASE_OS_WRITE_SIGNALS_H_
#define GANGWAY_BASE_OS_WRITE_SIGNALS_H_

#include <csignal>

namespace gangway {

// A write to a closed pipe raises SIGPIPE on its thread, and a write or truncation past
// RLIMIT_FSIZE raises SIGXFSZ. By default either ends the process, and the handlers are the host's
// to choose. So every write of the library is made in one of these scopes, which holds the two
// signals back and then discards them. The call fails with EPIPE or EFBIG instead.
//
// A task must not suspend inside the scope, since the signal mask belongs to the OS thread.
class WriteSignalGuard {
 public:
  WriteSignalGuard();
  WriteSignalGuard(const WriteSignalGuard&) = delete;
  WriteSignalGuard& operator=(const WriteSignalGuard&) = delete;
  // Leaves errno as it is.
  ~WriteSignalGuard();

  // Saves a system call: a write that took all its bytes has raised nothing.
  void NoteSuccess() { succeeded_ = true; }

 private:
  sigset_t mask_before_;
  // The signals to discard. It leaves out one that was already pending, which is the host's.
  sigset_t to_discard_;
  bool succeeded_ = false;
};

// For a program that owns its process, before it starts a thread. Guards then cost nothing.
void IgnoreWriteSignals();

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_WRITE_SIGNALS_H_
