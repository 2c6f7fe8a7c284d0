// What /proc tells of the system's processes. Without Permission::kSubprocesses a guest finds none,
// not even its own, whose command line is the host's business. Each function is a safepoint.
#ifndef GANGWAY_RUNTIME_SANDBOX_PROCESS_LIST_H_
#define GANGWAY_RUNTIME_SANDBOX_PROCESS_LIST_H_

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/thread/java_thread.h"

namespace gangway {

struct ProcessStatus {
  int64_t pid;
  int64_t parent;
  int64_t start_millis;  // Since the epoch. It tells apart processes that have had the same id.
  int64_t cpu_nanos;
  bool has_ended;  // It only waits to be reaped.
};

std::optional<ProcessStatus> FindProcess(JavaThread& thread, int64_t pid);
std::vector<ProcessStatus> ListProcesses(JavaThread& thread);

// Each part is empty if the system does not show it.
struct ProcessOrigin {
  std::string executable;
  std::vector<std::string> words;
  std::optional<uid_t> user;
};

ProcessOrigin OriginOfProcess(JavaThread& thread, int64_t pid);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_PROCESS_LIST_H_
