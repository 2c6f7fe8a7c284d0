// Starting OS threads inside a process that belongs to the host.
#ifndef GANGWAY_BASE_OS_THREADS_H_
#define GANGWAY_BASE_OS_THREADS_H_

#include <pthread.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/os/clock.h"

namespace gangway {

// How long a thread of the VM's own waits for work before it leaves.
inline constexpr int64_t kIdleThreadNanos = 3 * kSecond;

// The thread-local data of the host and its libraries, of which each thread gets a copy.
size_t ThreadLocalBytes();

// Every thread of the library's own starts here. It blocks all signals but faults, so it takes none
// of the host's. The result is empty if the system has no thread to give. `own_stack`, unless null,
// must have `stack_bytes` plus ThreadLocalBytes(), and last until the thread has been joined.
std::optional<pthread_t> StartPthread(size_t stack_bytes, void* (*main)(void*), void* argument,
                                      char* own_stack = nullptr);

// The calling thread's name, as debuggers and `top` show it. It has at most 15 characters.
void SetCurrentThreadName(const char* name);
std::array<char, 16> CurrentThreadName();

void SleepNanos(int64_t nanos);

// One round of a wait for another thread. Early rounds return at once, later ones yield the core,
// and the rest sleep briefly.
void BackOff(uint32_t round);

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_THREADS_H_
