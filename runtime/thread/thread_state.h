// What each subsystem keeps in a JavaThread. Only the thread itself writes these, unless a comment
// says otherwise. Others may read the atomic fields at any time, and the rest while it is stopped.
#ifndef GANGWAY_RUNTIME_THREAD_THREAD_STATE_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_STATE_H_

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/cpu_account.h"
#include "base/os/cpu_clock.h"
#include "gc/shape.h"
#include "runtime/object/slot.h"

namespace gangway {

class Continuation;
class StopBoundary;
class Task;
struct PendingDefinition;

// Places in the Java stack.
struct FrameState {
  // The newest frame and its instruction. The engine keeps both in registers, and saves them here
  // before it calls anything that may walk the stack.
  Slot* newest = nullptr;
  const void* pc = nullptr;
  // A call instruction that has just polled, and is being run again.
  const void* polled_call = nullptr;
  // The arguments of the innermost privileged action.
  const Slot* privileged = nullptr;
  // While a virtual thread is mounted, the frames above this are its own, and the rest its
  // carrier's.
  const Slot* virtual_base = nullptr;
  // The innermost continuation that it is running; see runtime/thread/continuation/continuation.h.
  Continuation* continuation = nullptr;
  // That continuation has saved its frames, so the engine must drop them and run no handler.
  bool is_suspending = false;
};

// Which thread this is to the guest. Whoever makes the thread sets these, before it first runs.
struct ThreadIdentity {
  // Its java.lang.Thread. This is a strong root and not a slot of the stack, since others read it.
  gc::RootId object_root = 0;
  bool daemon = false;
  // It counts against the host's limit on threads.
  bool counts_as_guest = false;
  // It is the library's reference handler, finalizer or cleaner.
  std::atomic<bool> is_library_daemon{false};
  // It is one of the few threads that run virtual threads, and that no limit on threads counts.
  std::atomic<bool> is_of_scheduler{false};
  // It only lets the compiler read the heap, and has no java.lang.Thread.
  std::atomic<bool> is_compiler{false};
  // It was idle in the library when a template was made, and goes on in one of its tenants.
  std::atomic<bool> is_carried_over{false};

  // These three kinds give their OS thread up when they have long had no work.
  bool rests_when_idle() const { return is_library_daemon || is_of_scheduler || is_carried_over; }
};

struct WaitState {
  // A strong root for the object whose monitor it is entering, or waiting in.
  gc::RootId monitor_root = 0;
  // Any thread may grant it, with LockSupport.unpark.
  std::atomic<bool> park_permit{false};
  // It has no OS thread of its own yet, and must give this one back at its first wait.
  bool rests_at_once = false;
  // How often it has queued for a monitor, and how often it has waited, slept or parked.
  uint32_t blocked_count = 0;
  uint32_t waited_count = 0;
};

// What it holds of java.util.concurrent's; see runtime/thread/stop/holdings.h.
struct HoldCounts {
  int32_t owned_locks = 0;      // Exclusive locks.
  int32_t ownerless_locks = 0;  // Read locks and stamps.
  // The permits that it has taken from semaphores during this call from the host.
  int32_t permits = 0;
  // It has been seen to release a permit that it took, so it uses them as locks and not as signals.
  bool gives_permits_back = false;
};

struct LinkingState {
  // How many class initialisers and class loaders it is inside.
  uint32_t depth = 0;
  // The classes whose supertypes it is loading, newest first.
  const PendingDefinition* defining = nullptr;
};

// The base of what an API keeps for a thread, such as its local handles.
class ThreadAttachment {
 public:
  virtual ~ThreadAttachment() = default;
};

struct HostCallState {
  // It is inside a call that the host has made, or is a task that the host is resuming.
  std::atomic<bool> in_call{false};
  StopBoundary* boundary = nullptr;  // Of the innermost such call.
  Task* task = nullptr;              // Null unless the thread is one.
  std::unique_ptr<ThreadAttachment> attachment;
};

struct CpuUsage {
  explicit CpuUsage(CpuAccount& account) : meter(account, CpuUse::kCalls) {}

  // For the host. It runs whenever an OS thread is on this thread's stack.
  CpuMeter meter;
  // For the guest, which can also ask how much of the time was in user mode.
  CpuClock clock;
  // Calls from the host start and stop the clock. That takes system calls, so it begins only once
  // the guest has asked for such times. It is set for every thread, with the world stopped.
  bool meters_host_calls = false;
};

// What RetryHeapAllocation knows of the slow allocation that is under way.
struct AllocationRetries {
  uint64_t reclaims_seen = 0;
  uint32_t count = 0;
  bool has_borrowed_reserve = false;  // Only a daemon may.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_STATE_H_
