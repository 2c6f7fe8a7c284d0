// The state that the VMs of a process share, and the ties between host threads and VMs.
//
// A host thread gets a Java thread in each VM that it uses, and either side may end first. So each
// HostThread lists its VMs, each gw_vm lists its host threads, and whichever ends removes itself
// from the other's list under Process::attach_mutex.
#ifndef GANGWAY_RUNTIME_API_VM_PROCESS_H_
#define GANGWAY_RUNTIME_API_VM_PROCESS_H_

#include <cstdint>
#include <unordered_map>

#include "base/mutex.h"
#include "runtime/api/vm/timer.h"
#include "runtime/include/gangway.h"

namespace gangway {

class HostContext;

// The child of a fork gets a new one, so a VM can tell by the address that it has been inherited.
struct Process {
  static Process& Get();
  // Different each time, and never 0.
  static uint64_t NextSerial();

  Timer timer;
  Mutex attach_mutex{LockRank::kHostThreads};
};

// One of the host's OS threads, with the context of its Java thread in each VM.
struct HostThread {
  Mutex mutex{LockRank::kHostThread};
  std::unordered_map<gw_vm*, HostContext*> contexts ABSL_GUARDED_BY(mutex);
};

// The calling OS thread's place in the API. No pointer to it may be kept across a call of Java,
// since a task may be suspended there and resumed on another OS thread.
struct CallerState {
  // The context whose stack this thread is on, if any.
  HostContext* innermost;
  // The VM that this thread last called from outside, and its context there, for a quick look-up.
  uint64_t last_vm_serial;
  HostContext* last_context;
  HostThread* host;
};
extern constinit thread_local CallerState caller_state;

// Null if the calling thread has not used `vm`.
HostContext* FindAttachedContext(gw_vm& vm);
// Gives `context` to the calling thread, until that or the VM ends.
void AttachContext(HostContext& context);
// Makes all host threads forget a VM that is being freed.
void DetachHostThreads(gw_vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_PROCESS_H_
