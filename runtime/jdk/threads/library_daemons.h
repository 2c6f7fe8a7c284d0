// The class library starts three daemons: the reference handler, the finalizer and the common
// cleaner. None has anything to do until the collector has cleared a reference, and many VMs never
// get that far. So each starts out dormant: a java.lang.Thread with no thread behind it.
//
// Once launched, a daemon lives as long as the VM. When it has long been idle, its stack is
// suspended and its OS thread leaves, and whoever wakes it starts another
// (runtime/thread/launch.h).
#ifndef GANGWAY_RUNTIME_JDK_THREADS_LIBRARY_DAEMONS_H_
#define GANGWAY_RUNTIME_JDK_THREADS_LIBRARY_DAEMONS_H_

#include <atomic>
#include <cstdint>

#include "runtime/object/handle.h"
#include "runtime/thread/sync/wait_queue.h"
#include "runtime/vm/vm.h"

namespace gangway {

// Takes a java.lang.Thread.
bool IsLibraryDaemon(JavaThread& thread, Object* object);

class LibraryDaemons : public VmPart {
 public:
  static constexpr PartId kId = PartId::kLibraryDaemons;

  explicit LibraryDaemons(Vm& vm) : vm_(vm) {}

  // For Thread.start. False if the daemons are awake, so that this one must be launched now.
  bool LeaveDormant(JavaThread& thread, Object* daemon);
  // For the maker of the boot snapshot, which handles the pending references itself, and for a
  // tenant until it is whole.
  void KeepDormant() { awake_ = true; }
  void AllowWaking();

  // Launches the dormant ones, and retries what has failed. Any thread may call these at any time.
  void Wake();
  void OnReferencesPending();
  // Meanwhile a daemon may be neither dormant nor a thread.
  bool is_launching() const { return launchers_ != 0; }

  // All that a daemon's thread does, until the VM ends.
  void Run(JavaThread& thread, Handle daemon);

  // The natives of java.lang.ref.Reference. Whoever sees the first true waits for the handler.
  bool IsHandlerAboutToWork();
  void AwaitPendingReferences(JavaThread& handler);

 private:
  Vm& vm_;
  WaitQueue references_pending_;
  std::atomic<bool> awake_{false};
  std::atomic<uint32_t> launchers_{0};
  std::atomic<bool> handler_runs_{false};
  // A daemon whose loop has ended with an error waits for `wakes_` to change, and then enters
  // again.
  std::atomic<bool> has_failed_daemon_{false};
  std::atomic<uint64_t> wakes_{0};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_LIBRARY_DAEMONS_H_
