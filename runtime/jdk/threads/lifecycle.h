// The beginning and the end of a thread, as the class library sees them.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_LIFECYCLE_H_
#define GANGWAY_RUNTIME_JDK_THREADS_LIFECYCLE_H_

#include <string_view>

#include "runtime/object/handle.h"
#include "runtime/thread/launch.h"
#include "runtime/thread/thread_object.h"

namespace gangway {

// Gives a thread that the guest did not start a new java.lang.Thread, in the main group.
[[nodiscard]] bool CreateThreadObject(JavaThread& thread, std::string_view name, bool daemon);
// Ends the current thread as Java sees it: reports a pending exception as uncaught, leaves the
// thread group and wakes those who join it.
void FinishThread(JavaThread& thread);

// How a thread of a template goes on in a tenant, in place of calling Thread.run.
struct CarriedOver {
  ThreadBody body;  // It begins and ends in the running state.
  size_t stack_slots;
  bool begins_by_waiting;
};

// Thread.start, which heeds the host's limits and may leave one of the library's daemons dormant.
void StartThread(JavaThread& thread, Handle object);
// As that, for a thread that is not one of the daemons. `carried` may be null.
void StartWithinLimits(JavaThread& thread, Handle object, const CarriedOver* carried);

// Only a guest's thread counts against the host's limit.
enum class ThreadRole : uint8_t { kGuest, kLibraryDaemon, kScheduler };
// Starts it regardless. Throws OutOfMemoryError if the system cannot.
void LaunchThread(JavaThread& thread, Handle object, ThreadRole role,
                  const CarriedOver* carried = nullptr);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_LIFECYCLE_H_
