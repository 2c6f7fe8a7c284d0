// The children that one VM's guest has started, and its ways to wait for and end any process. All
// of it needs Permission::kSubprocesses.
//
// The process's other children and its handling of SIGCHLD are the host's. So each child is known
// by a pidfd, which becomes readable when the child ends, and which goes on meaning that child even
// if the host reaps it and its id is used again. A child is reaped only through its pidfd.
//
// Every descriptor that is kept for a child lies in the FileTable, and so counts against the limit
// on open files. That also bounds the number of children.
#ifndef GANGWAY_RUNTIME_SANDBOX_SUBPROCESSES_H_
#define GANGWAY_RUNTIME_SANDBOX_SUBPROCESSES_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

bool MayUseProcesses(JavaThread& thread);

struct Command {
  static constexpr int kPipe = -1;

  std::vector<std::string> words;
  // Each is NAME=VALUE. If there is none, the child gets what the guest sees of the environment.
  std::optional<std::vector<std::string>> environment;
  std::string directory;  // A relative or empty one starts at the VM's working directory.
  // For the child's input, output and error: a descriptor of the guest's, or kPipe. A start that
  // succeeds replaces each kPipe by the guest's end of a new pipe, and all else by -1.
  std::array<int, 3> streams;
  bool joins_error_to_output = false;
};

// Thread-safe.
class Subprocesses : public VmPart {
 public:
  static constexpr PartId kId = PartId::kSubprocesses;
  // The exit value of a process that someone else has reaped, or will.
  static constexpr int kUnknownExitValue = -1;

  explicit Subprocesses(Vm& /*vm*/) {}
  // Kills the children that are left, and reaps them.
  ~Subprocesses() override;

  // Gives the child's id or a negated errno. The caller has asked MayUseProcesses.
  int64_t Start(JavaThread& thread, Command& command);
  // Waits for a child that Start has made, reaps it, and gives its exit value. Meanwhile it passes
  // on what the child writes to a stream that the host has redirected. Call it once for each child.
  // It returns early only if the thread is terminated.
  int Reap(JavaThread& thread, int64_t pid);
  // Whether Start has made this process, and Reap has not yet finished with it.
  bool Has(int64_t pid) { return Find(pid) != nullptr; }
  bool HasAny();

  void AddTo(Capture& capture) override;

 private:
  struct Child;

  std::shared_ptr<Child> Find(int64_t pid);

  Mutex mutex_{LockRank::kSubprocesses};
  std::map<int64_t, std::shared_ptr<Child>> children_ ABSL_GUARDED_BY(mutex_);
};

// Waits until any process has ended, and does not reap it. Gives 0, or a negated errno if it cannot
// wait or the thread is terminated.
int64_t AwaitProcess(JavaThread& thread, int64_t pid);
// Signals any process but this one. An id can be used again, so the process must also have the
// `start_millis` of its ProcessStatus, unless that is given as 0.
bool SignalProcess(JavaThread& thread, int64_t pid, int64_t start_millis, int signal);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_SUBPROCESSES_H_
