// The VM's part in scheduling virtual threads. The scheduler itself is the library's. It has three
// kinds of platform thread: the carriers, one that ends timed waits, and the "unblocker", which
// schedules the threads that a monitor has woken. Whoever leaves a monitor cannot do that, since it
// must not run Java there.
//
// A host's limit on threads does not count the few that the scheduler needs for this machine's
// processors. Any beyond those count as the guest's own.
#ifndef GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SCHEDULER_H_
#define GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SCHEDULER_H_

#include <atomic>
#include <cstdint>

#include "runtime/object/handle.h"
#include "runtime/thread/sync/wait_queue.h"
#include "runtime/vm/vm.h"

namespace gangway {

// Takes the java.lang.Thread of a platform thread that is about to start.
bool IsSchedulerThread(JavaThread& thread, Object* object);
// Whether a ForkJoinPool is the one whose workers are the carriers.
bool IsSchedulerPool(JavaThread& thread, Object* pool);

class VirtualThreadScheduler : public VmPart {
 public:
  static constexpr PartId kId = PartId::kVirtualThreads;

  explicit VirtualThreadScheduler(Vm& vm);

  // For the initialiser of VirtualThread. It may throw OutOfMemoryError.
  void Prepare(JavaThread& thread);

  // Gives a thread to the unblocker. It reaches no safepoint.
  void Unblock(JavaThread& thread, Object* virtual_thread);
  // For the unblocker. Each waits for some, and the second takes the list of them. They give false
  // or null once it is terminated.
  bool AwaitUnblocked(JavaThread& thread);
  Object* TakeUnblocked(JavaThread& thread);

  // Has it look again for tasks that hold virtual threads up; see suspended_tasks.h.
  void WakeUnblocker() { has_unblocked_.WakeAll(); }

  // False if the scheduler has all the uncounted threads that it may have.
  [[nodiscard]] bool TryAddThread(bool is_carrier);
  void RemoveThread() { --threads_; }
  // The library adds a spare carrier while another is blocked in a system call. This is false if
  // the host's limit might refuse that, which would make the blocked call fail.
  bool HasRoomForSpareCarriers() const;

  void AddTo(Capture& capture) override;

 private:
  Vm& vm_;
  const uint32_t processors_;
  std::atomic<uint32_t> threads_{0};
  gc::RootId unblocked_ = 0;  // An Object[1] with the first thread of the unblocker's list.
  WaitQueue has_unblocked_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_SCHEDULER_H_
