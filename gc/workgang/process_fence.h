// A memory fence on every running thread of the process, issued from one. It lets
// frequent paths, such as entering the VM or a store barrier, do without their own.
#ifndef GANGWAY_GC_WORKGANG_PROCESS_FENCE_H_
#define GANGWAY_GC_WORKGANG_PROCESS_FENCE_H_

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gangway::gc {

// The first call can take milliseconds once a process has threads, so it is made
// as a heap is created and not in a pause. False if the system forbids the fence.
[[nodiscard]] inline bool EnableProcessFence() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

// Cannot fail once it is enabled.
inline void FenceEveryThread() { syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0); }

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_PROCESS_FENCE_H_
