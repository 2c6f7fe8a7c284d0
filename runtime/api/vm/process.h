// All that VMs share, and what ties them to the host's threads.
#ifndef GANGWAY_RUNTIME_API_VM_PROCESS_H_
#define GANGWAY_RUNTIME_API_VM_PROCESS_H_

#include <cstdint>
#include <unordered_map>

#include "base/mutex.h"
#include "runtime/api/vm/timer.h"
#include "runtime/include/gangway.h"

namespace gangway {

class HostContext;

// The child of a fork gets a new one, so its address is the fork generation.
struct Process {
  static Process& Get();
  // Different each time, and never 0.
  static uint64_t NextSerial();

  Timer timer;
  // Guards gw_vm::host_threads, and is taken before any HostThread::mutex.
  Mutex attach_mutex{LockRank::kHostThreads};
};

// The Java threads that stand for one of the host's.
struct HostThread {
  Mutex mutex{LockRank::kHostThread};
  std::unordered_map<gw_vm*, HostContext*> contexts;
};

// No pointer to it may be kept across a call of Java: a task can change threads.
struct CallerState {
  // The context whose stack this thread is on, if any.
  HostContext* innermost;
  uint64_t last_vm_serial;
  HostContext* last_context;
  HostThread* host;
};
extern constinit thread_local CallerState thread_state;

// Null if the calling thread has not used `vm`.
HostContext* FindAttachedContext(gw_vm& vm);
// Gives `context` to the calling thread, until that or the VM ends.
void AttachContext(HostContext& context);
// For a VM that is being freed.
void DetachHostThreads(gw_vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_PROCESS_H_
