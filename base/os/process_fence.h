// A memory fence that one thread forces on every running thread of the process. It lets frequent
// paths, such as entering the VM or a store barrier, do without a fence of their own, at the cost
// of a system call on a rare path. A seccomp filter can forbid it at any time, so each user has a
// way to do without.
#ifndef GANGWAY_BASE_OS_PROCESS_FENCE_H_
#define GANGWAY_BASE_OS_PROCESS_FENCE_H_

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <thread>

namespace gangway {

// Must come before FenceEveryThread. The first call can take milliseconds once a process has
// threads, so make it while a VM is being created, and not in a pause. False if the system forbids
// the fence.
inline bool EnableProcessFence() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
}

[[nodiscard]] inline bool FenceEveryThread() {
  return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0;
}

// Call this when FenceEveryThread is first refused. It waits far longer than a store can stay in
// one core's buffer, unseen by the other cores.
inline void AwaitEarlierStores() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_PROCESS_FENCE_H_
