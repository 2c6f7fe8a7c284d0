#include "runtime/thread/library_daemons.h"

#include <algorithm>
#include <utility>

#include "gc/heap.h"
#include "gc/workgang/os_thread.h"
#include "runtime/calls.h"
#include "runtime/link/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/monitors.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kHandler = "java/lang/ref/Reference$ReferenceHandler";
constexpr std::string_view kFinalizer = "java/lang/ref/Finalizer$FinalizerThread";

// The ReferenceQueue that the handler fills for another daemon.
Object* QueueOf(JavaThread& thread, Object* daemon) {
  if (thread.ClassOf(daemon).name() == kFinalizer) {
    const Class& type =
        *FindLoadedClass(thread, *thread.universe().boot_loader, "java/lang/ref/Finalizer");
    return GetField<Object*>(thread, MirrorOf(thread, type), type.FindField("queue")->offset);
  }
  return GetField<Object*>(thread, GetField<Object*>(thread, daemon, "target"), "queue");
}

bool HasWork(JavaThread& thread, Object* daemon) {
  if (thread.ClassOf(daemon).name() == kHandler) return thread.heap->HasPendingReferences();
  return GetField<Object*>(thread, QueueOf(thread, daemon), "head") != nullptr;
}

// A daemon that waits on an empty queue stays so, since only the caller fills that.
bool IsIdle(JavaThread& handler, JavaThread& other) {
  Object* daemon = GetRoot(handler, other.object_root);
  return daemon != nullptr && other.termination() == Termination::kNone &&
         !HasWork(handler, daemon) &&
         GetRoot(handler, other.monitor_root) ==
             GetField<Object*>(handler, QueueOf(handler, daemon), "lock");
}

// The handler leaves last, since it is what tells the others to.
void DismissIdleDaemons(JavaThread& handler) {
  bool all_leave = true;
  handler.vm().threads().ForEach([&](JavaThread& other) {
    if (&other == &handler || !other.is_library_daemon) return;
    if (IsIdle(handler, other)) {
      other.Terminate(Termination::kCancelled);
    } else {
      all_leave = false;
    }
  });
  if (all_leave) handler.Terminate(Termination::kCancelled);
}

void AddDormant(JavaThread& thread, gc::RootId daemon) {
  std::lock_guard lock(thread.vm().metadata_mutex());
  *std::ranges::find(thread.universe().dormant_daemons, gc::RootId{0}) = daemon;
  thread.vm().starter().daemons_awake = false;
}

// False if one could not be started, and so is still dormant.
bool LaunchDormantDaemons(JavaThread& thread) {
  for (gc::RootId& slot : thread.universe().dormant_daemons) {
    std::unique_lock lock(thread.vm().metadata_mutex());
    const gc::RootId root = std::exchange(slot, 0);
    lock.unlock();
    if (root == 0) continue;
    Local daemon(thread, GetRoot(thread, root));
    LaunchThread(thread, daemon, /*is_library_daemon=*/true);
    if (thread.TakeException() != nullptr) {
      AddDormant(thread, root);
      return false;
    }
    thread.heap->roots().Remove(root);
  }
  return true;
}

}  // namespace

bool IsLibraryDaemon(JavaThread& thread, Object* object) {
  std::string_view type = thread.ClassOf(object).name();
  return thread.ClassOf(object).loader->is_library() &&
         (type == kHandler || type == kFinalizer ||
          (type == "jdk/internal/misc/InnocuousThread" &&
           ToUtf8(thread, GetField<Object*>(thread, object, "name")) == "Common-Cleaner"));
}

bool LeaveDormant(JavaThread& thread, Object* daemon) {
  std::lock_guard lock(thread.vm().metadata_mutex());
  auto& daemons = thread.universe().dormant_daemons;
  auto* free = std::ranges::find(daemons, gc::RootId{0});
  if (thread.vm().starter().daemons_awake || free == daemons.end()) return false;
  *free = AddRoot(thread, gc::RootKind::kStrong, daemon);
  return *free != 0;
}

void WakeLibraryDaemons(Vm& vm) {
  ThreadStarter& starter = vm.starter();
  if (starter.daemons_awake.exchange(true)) return;
  // The caller may be in a pause, where no Java thread can be added.
  bool spawned = starter.Spawn([&vm] {
    JavaThread* thread = vm.threads().Add();
    bool launched = false;
    if (thread != nullptr) {
      thread->Enter([&] { launched = LaunchDormantDaemons(*thread); });
      vm.threads().Remove(*thread);
    }
    if (!launched) vm.starter().daemons_awake = false;
  });
  if (!spawned) starter.daemons_awake = false;
}

bool RunLibraryDaemon(JavaThread& thread, Handle daemon) {
  const std::string_view type = thread.ClassOf(*daemon).name();
  CallVirtual(thread, daemon, "run", "()V");
  if (type == kHandler) thread.vm().starter().handler_runs = false;
  // One that ran out of memory is tried again too, with the next references.
  const bool dismissed = thread.termination() == Termination::kCancelled;
  if (thread.termination() > Termination::kCancelled) return false;
  thread.TakeException();
  ReleaseMonitors(thread);
  if (type == kFinalizer) SetField<bool>(thread, *daemon, "running", false);
  UnbindThreadObject(thread, *daemon, ThreadStatus::kNew);
  // It gives up a root of its own, since there may be no memory for a new one.
  gc::RootId root = 0;
  thread.vm().threads().WhileStable([&] { root = std::exchange(thread.monitor_root, 0); });
  SetRoot(thread, root, *daemon);
  AddDormant(thread, root);
  if (dismissed && HasWork(thread, *daemon)) WakeLibraryDaemons(thread.vm());
  return true;
}

bool IsHandlerAboutToWork(JavaThread& thread) {
  if (!thread.heap->HasPendingReferences()) return false;
  WakeLibraryDaemons(thread.vm());
  return thread.vm().starter().handler_runs;
}

void AwaitPendingReferences(JavaThread& handler) {
  Vm& vm = handler.vm();
  vm.starter().handler_runs = true;
  WakeLibraryDaemons(vm);  // One may have gone dormant just before its queue was filled.
  auto pending = [&] { return vm.heap().HasPendingReferences(); };
  const std::chrono::nanoseconds idle_time(gc::kIdleThreadNanos);
  while (vm.references_pending().WaitUntil(handler, pending, DeadlineAfter(idle_time)) &&
         !pending()) {
    DismissIdleDaemons(handler);
  }
}

}  // namespace gangway
