// A memory fence on every running thread of the process, issued from one. It lets
// frequent paths, such as entering the VM or a store barrier, do without their own.
// A seccomp filter can forbid it at any time, so each user has a way to do without.
#ifndef GANGWAY_BASE_OS_PROCESS_FENCE_H_
#define GANGWAY_BASE_OS_PROCESS_FENCE_H_

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

namespace gangway {

// The first call can take milliseconds once a process has threads, so it is made
// as a heap is created and not in a pause. False if the system forbids the fence.
inline bool EnableProcessFence() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

[[nodiscard]] inline bool FenceEveryThread() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

// Takes the place of the first fence that is refused. It waits far longer than a store can stay in
// a core's buffer, unseen by the others.
inline void AwaitEarlierStores() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_PROCESS_FENCE_H_
