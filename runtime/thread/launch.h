// Runs Java threads on OS threads that the VM starts, as opposed to the host's.
#ifndef GANGWAY_RUNTIME_THREAD_LAUNCH_H_
#define GANGWAY_RUNTIME_THREAD_LAUNCH_H_

#include <cstddef>
#include <functional>

#include "runtime/thread/java_thread.h"

namespace gangway {

// What a launched thread's OS thread costs besides the Java thread's stack. The caller charges it
// before adding the thread, and it is released when the thread ends.
size_t OsThreadBytes(bool is_library_daemon);

// Runs `body` on the thread's own stack, and then frees the thread. The body begins and ends in the
// stopped state. False if the system has no OS thread to give; the thread is then untouched.
using ThreadBody = std::function<void(JavaThread&)>;
[[nodiscard]] bool LaunchOnOsThread(JavaThread& thread, ThreadBody body);
// As that, for a body that begins by waiting. It runs on the caller's OS thread until then, and
// gets one of its own when it is first woken. The caller is not running.
void LaunchAtRest(JavaThread& thread, ThreadBody body);

// For JavaThread::Wake, when an idle daemon has let its OS thread go.
void ResumeOnOsThread(JavaThread& daemon);
// For a VM whose threads have been terminated, and whose OS threads have ended. Unwinds those for
// which the system had none, on the caller's.
void EndStrandedThreads(Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LAUNCH_H_
