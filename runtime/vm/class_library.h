// What objects and threads need from the class library. Which of its classes and methods do the
// work differs between releases of OpenJDK, so that is known to runtime/jdk alone, which
// implements this interface. The linker has one of its own, in runtime/link/library_linking.h.
#ifndef GANGWAY_RUNTIME_VM_CLASS_LIBRARY_H_
#define GANGWAY_RUNTIME_VM_CLASS_LIBRARY_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "runtime/object/handle.h"

namespace gangway {

// The parts of the library that need care when a thread is stopped or suspended inside them.
enum class CodeKind : uint8_t {
  // It changes shared state in several steps with no lock that the VM could see, so it must not be
  // left or put aside half way. That is most of java.util.concurrent, and what keeps virtual
  // threads and scoped values.
  kConcurrency,
  // The part of that which must not be left even between two rounds of a loop.
  kLoopThatMustFinish,
  // It waits in a way that holds nobody up if the waiter vanishes.
  kAbandonableWait,
  // Locks, conditions, semaphores and latches, and parking itself.
  kLock,
  // The part of that which belongs to a Condition.
  kCondition,
  // It catches any error from a wait for a lock, and waits again. A stop skips its handler, since
  // the thread has already left the lock's queue.
  kEndlessRetry,
  // A method that reads, writes or waits to, from which its callers expect exceptions.
  kInputOutput,
  // Waiting for the collector to clear a reference.
  kReferenceQueue,
};

class ClassLibrary {
 public:
  virtual bool IsOfKind(const Method& method, CodeKind kind) const = 0;
  // Whether its catch clauses finish futures and repair queues, so that skipping one does damage.
  virtual bool HasVitalHandlers(const Class& type) const = 0;

  // Runs the constructor of the boot loader's class `type`. The message may be null.
  virtual Object* NewThrowable(JavaThread& thread, std::string_view type, Handle message) const = 0;
  // For an object whose class has a finalizer, and which no constructor has registered.
  virtual void RegisterFinalizer(JavaThread& thread, Handle object) const = 0;

  // Gives a thread of the VM's own a java.lang.Thread, and ends that again. See
  // runtime/jdk/threads/lifecycle.h.
  [[nodiscard]] virtual bool CreateThreadObject(JavaThread& thread, std::string_view name,
                                                bool daemon) const = 0;
  virtual void FinishThread(JavaThread& thread) const = 0;

  // For a parked thread. The first makes sure that no signal of its Condition chooses it, and is
  // false if one has already. The second is whether it stands in a lock's queue.
  virtual bool TryLeaveCondition(JavaThread& thread) const = 0;
  virtual bool IsInLockQueue(JavaThread& thread) const = 0;

  // For a thread that is being stopped, and so will never close the task scopes that its call has
  // opened. Takes those off the thread, and has their subtasks interrupted. The oldest `kept`
  // scopes are from before the call. It reaches no safepoint.
  virtual void AbandonTaskScopes(JavaThread& thread, size_t kept) const = 0;

  // What monitors tell the scheduler of virtual threads; see
  // runtime/thread/sync/virtual_monitors.h. The caller holds a bucket's lock, so none of these
  // reaches a safepoint. The first two are for the current virtual thread, which is about to
  // unmount.
  virtual void NoteBlocking(JavaThread& thread) const = 0;
  virtual void NoteWaiting(JavaThread& thread, int64_t millis) const = 0;
  virtual void NoteNotified(JavaThread& thread, Object* virtual_thread) const = 0;
  virtual void Unblock(JavaThread& thread, Object* virtual_thread) const = 0;

  // The collector has cleared references, which the library's daemons must now handle. Any thread
  // may call it, even in a pause.
  virtual void OnReferencesPending(Vm& vm) const = 0;
  // Waits until `enough` holds, or those daemons have freed all the native memory that they can.
  // It may reach a safepoint, but throws nothing and suspends no task.
  virtual void AwaitCleaners(JavaThread& thread, absl::FunctionRef<bool()> enough) const = 0;

 protected:
  ~ClassLibrary() = default;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_VM_CLASS_LIBRARY_H_
