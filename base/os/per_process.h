// State that all the VMs of a process share.
#ifndef GANGWAY_BASE_OS_PER_PROCESS_H_
#define GANGWAY_BASE_OS_PER_PROCESS_H_

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <new>

namespace gangway {

// The one T of this process, which is made on first use. It is never destroyed, since threads may
// still use it as the process exits. The child of a fork gets a new one, because it lacks the
// threads that may hold the locks of the old. Each call costs a system call.
template <typename T>
T& PerProcess() {
  alignas(T) static std::array<std::byte, sizeof(T)> storage;
  // The process that has made it, or the negative of one that is just doing so.
  static std::atomic<pid_t> maker{0};
  const pid_t self = getpid();
  for (pid_t seen = maker; seen != self; seen = maker) {
    if (seen == -self || !maker.compare_exchange_strong(seen, -self)) continue;
    new (storage.data()) T;
    maker = self;
  }
  return *std::launder(reinterpret_cast<T*>(storage.data()));
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_PER_PROCESS_H_
