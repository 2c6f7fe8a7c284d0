// Starting OS threads inside a process that belongs to the host.
#ifndef GANGWAY_BASE_OS_THREADS_H_
#define GANGWAY_BASE_OS_THREADS_H_

#include <pthread.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/os/clock.h"

namespace gangway {

// How long a thread of the VM's own waits for work before it leaves.
inline constexpr int64_t kIdleThreadNanos = 3 * kSecond;

// The thread-local data of the host and its libraries, of which each thread gets a copy.
size_t ThreadLocalBytes();

// How every thread of the library's own starts. It takes none of the host's signals. Empty if the
// system has no thread to give. `own_stack` has `stack_bytes` and room for the thread-local data,
// and lasts until the thread has been joined.
std::optional<pthread_t> StartPthread(size_t stack_bytes, void* (*main)(void*), void* argument,
                                      char* own_stack = nullptr);

// Waits a little, and longer the more rounds have passed.
void BackOff(uint32_t round);

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_THREADS_H_
