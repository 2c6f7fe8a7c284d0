// How a virtual thread waits for a monitor without holding up its carrier.
//
// It saves its frames, joins one of the monitor's queues (virtual_waiters.h), and suspends its
// continuation. Whoever would wake a platform thread has the library schedule it instead. It then
// tries for the monitor before its frames are put back, and if it fails it queues again with the
// same chunk. The library may also schedule it for an interrupt, a timeout or no reason, so it
// always begins by leaving whichever queue it is still in.
//
// A virtual thread that is pinned waits as its carrier would. One that has no memory to be saved in
// does so for a while, and then tries again.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_MONITORS_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_MONITORS_H_

#include <cstdint>

#include "runtime/object/handle.h"
#include "runtime/thread/continuation/stack_chunk.h"

namespace gangway {

// These two are for the engine's instruction and for the native of Object.wait, which return as
// after an exception if the thread has unmounted. Otherwise they are EnterMonitor and
// WaitInMonitor.
[[nodiscard]] bool EnterMonitorOrUnmount(JavaThread& thread, Handle object);
// The time limit is given in both forms. Zero milliseconds mean that there is none.
void WaitInMonitorOrUnmount(JavaThread& thread, Handle object, int64_t millis, Deadline deadline);

// The rest reach no safepoint.

// The monitor that a suspended virtual thread is waiting for, or null.
Object* AwaitedMonitor(JavaThread& thread, const StackChunk& chunk);
// For the carrier that is resuming it. False if it must stay suspended.
[[nodiscard]] bool TakeAwaitedMonitor(JavaThread& thread, StackChunk& chunk);
// For a caller that may hold any lock. It also says yes if it cannot tell without waiting.
bool MayVirtualThreadBeEntering(JavaThread& thread, Object* monitor);

// These two are for the holder of the bucket's lock. The first takes one thread that is entering,
// or one that is waiting, out of its queue and has it scheduled.
void WakeVirtualWaiter(JavaThread& thread, Object* monitor, bool is_waiting);
// Moves waiting threads to those that are entering. False if there was none.
bool NotifyVirtualWaiters(JavaThread& thread, Object* monitor, bool all);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_MONITORS_H_
