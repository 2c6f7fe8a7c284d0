#include "runtime/jdk/threads/library_daemons.h"

#include <algorithm>
#include <utility>

#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/releases/threads.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/object/strings.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

// The library has started it, so Thread.start must refuse to start it again.
void ShowAsWaiting(JavaThread& thread, Object* daemon) {
  SetThreadStatus(thread, daemon, ThreadStatus::kWaiting);
}

// False if one could not be started, and so is still dormant.
bool LaunchDormantDaemons(JavaThread& thread) {
  for (gc::RootId& slot : thread.universe().dormant_daemons) {
    ScopedLock lock(thread.vm().metadata_mutex());
    const gc::RootId root = std::exchange(slot, 0);
    lock.Unlock();
    if (root == 0) continue;
    Local daemon(thread, GetRoot(thread, root));
    LaunchThread(thread, daemon, ThreadRole::kLibraryDaemon);
    if (thread.TakeException() != nullptr) {
      ShowAsWaiting(thread, *daemon);
      lock.Lock();
      *std::ranges::find(thread.universe().dormant_daemons, gc::RootId{0}) = root;
      return false;
    }
    thread.heap->roots().Remove(root);
  }
  return true;
}

}  // namespace

bool IsLibraryDaemon(JavaThread& thread, Object* object) {
  const Class& type = thread.ClassOf(object);
  return Is(type, jdk::kReferenceHandler) || Is(type, jdk::kFinalizerThread) ||
         (Is(type, jdk::kInnocuousThread) &&
          ToUtf8(thread, GetField(thread, object, jdk::kThreadName)) == "Common-Cleaner");
}

bool LibraryDaemons::LeaveDormant(JavaThread& thread, Object* daemon) {
  ScopedLock lock(vm_.metadata_mutex());
  auto& daemons = thread.universe().dormant_daemons;
  auto* free = std::ranges::find(daemons, gc::RootId{0});
  if (awake_ || free == daemons.end()) return false;
  *free = AddRoot(thread, gc::RootKind::kStrong, daemon);
  if (*free != 0) ShowAsWaiting(thread, daemon);
  return *free != 0;
}

void LibraryDaemons::Wake() {
  ++wakes_;
  vm_.threads().WakeStrandedDaemons();
  if (has_failed_daemon_.exchange(false)) references_pending_.WakeAll();
  if (awake_.exchange(true)) return;
  // The caller may be in a pause, where no Java thread can be added.
  ++launchers_;
  const bool spawned = vm_.os_threads().Spawn([this] {
    JavaThread* thread = vm_.threads().Add();
    bool launched = false;
    if (thread != nullptr) {
      thread->Enter([&] { launched = LaunchDormantDaemons(*thread); });
      vm_.threads().Remove(*thread);
    }
    if (!launched) awake_ = false;
    --launchers_;
  });
  if (spawned) return;
  awake_ = false;
  --launchers_;
}

void LibraryDaemons::AllowWaking() {
  awake_ = false;
  if (vm_.heap().HasPendingReferences()) Wake();
}

void LibraryDaemons::OnReferencesPending() {
  Wake();
  references_pending_.WakeAll();
}

void LibraryDaemons::Run(JavaThread& thread, Handle daemon) {
  const bool is_handler = IsInstance(thread, *daemon, jdk::kReferenceHandler);
  const bool is_finalizer = IsInstance(thread, *daemon, jdk::kFinalizerThread);
  // The cleaner's thread runs its target once only, so the target is what is called again.
  Local body(thread,
             is_handler || is_finalizer ? *daemon : SettingsOfThread(thread, *daemon).target);
  // Its loop ends only if the VM had no memory for it, which must not end cleaning for good. So it
  // is entered again with the next references.
  while (thread.termination() == Termination::kNone) {
    Call(thread, jdk::kRunnableRun, body);
    thread.TakeException();
    ReleaseMonitors(thread);
    if (is_handler) handler_runs_ = false;
    if (is_finalizer) SetField(thread, *daemon, jdk::kFinalizerThreadRunning, false);
    const uint64_t wakes_before = wakes_;
    auto is_woken = [&] {
      has_failed_daemon_ = true;
      return wakes_ != wakes_before;
    };
    if (!references_pending_.WaitUntil(thread, is_woken)) return;
  }
}

bool LibraryDaemons::IsHandlerAboutToWork() {
  if (!vm_.heap().HasPendingReferences()) return false;
  Wake();
  return handler_runs_ && !vm_.threads().has_stranded_daemon();
}

void LibraryDaemons::AwaitPendingReferences(JavaThread& handler) {
  handler_runs_ = true;
  Wake();  // The last references may have gone to one that could not run.
  static_cast<void>(
      references_pending_.WaitUntil(handler, [&] { return vm_.heap().HasPendingReferences(); }));
}

}  // namespace gangway
