#include "runtime/thread/library_daemons.h"

#include <algorithm>
#include <utility>

#include "gc/heap.h"
#include "runtime/calls.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/monitors.h"
#include "runtime/thread/newest_frames.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kHandler = "java/lang/ref/Reference$ReferenceHandler";
constexpr std::string_view kFinalizer = "java/lang/ref/Finalizer$FinalizerThread";

// The library has started it, so Thread.start must refuse to start it again.
void ShowAsWaiting(JavaThread& thread, Object* daemon) {
  SetField<ThreadStatus>(thread, daemon, thread.fields().thread_status, ThreadStatus::kWaiting);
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
      ShowAsWaiting(thread, *daemon);
      lock.lock();
      *std::ranges::find(thread.universe().dormant_daemons, gc::RootId{0}) = root;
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
  if (*free != 0) ShowAsWaiting(thread, daemon);
  return *free != 0;
}

void WakeLibraryDaemons(Vm& vm) {
  ThreadStarter& starter = vm.starter();
  ++starter.daemon_wakes;
  if (starter.has_stranded_daemon.exchange(false)) {
    vm.threads().ForEach([](JavaThread& thread) {
      if (thread.is_library_daemon) thread.Wake();
    });
  }
  if (starter.has_failed_daemon.exchange(false)) vm.references_pending().WakeAll();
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

void RunLibraryDaemon(JavaThread& thread, Handle daemon) {
  ThreadStarter& starter = thread.vm().starter();
  const std::string_view type = thread.ClassOf(*daemon).name();
  // The cleaner's thread runs its target once only, so the target is what is called again.
  Local body(thread, type == kHandler || type == kFinalizer
                         ? *daemon
                         : GetField<Object*>(thread, *daemon, "target"));
  // Its loop ends only if the VM had no memory for it, which must not end cleaning for good. So it
  // is entered again with the next references.
  while (thread.termination() == Termination::kNone) {
    CallVirtual(thread, body, "run", "()V");
    thread.TakeException();
    ReleaseMonitors(thread);
    if (type == kHandler) starter.handler_runs = false;
    if (type == kFinalizer) SetField<bool>(thread, *daemon, "running", false);
    const uint64_t wakes = starter.daemon_wakes;
    auto is_woken = [&] {
      starter.has_failed_daemon = true;
      return starter.daemon_wakes != wakes;
    };
    if (!thread.vm().references_pending().WaitUntil(thread, is_woken)) return;
  }
}

// The cleaner's wait has a time limit, after which it only waits again.
bool IsWaitingForWork(const JavaThread& daemon, Deadline deadline) {
  const NewestFrames frames(daemon);
  return !frames.Any([](const Method& method) { return !IsLibraryCode(method); }) &&
         (deadline == kNoDeadline || frames.Any([](const Method& method) {
           return method.holder->name() == "java/lang/ref/ReferenceQueue";
         }));
}

bool IsHandlerAboutToWork(JavaThread& thread) {
  if (!thread.heap->HasPendingReferences()) return false;
  WakeLibraryDaemons(thread.vm());
  const ThreadStarter& starter = thread.vm().starter();
  return starter.handler_runs && !starter.has_stranded_daemon;
}

void AwaitPendingReferences(JavaThread& handler) {
  Vm& vm = handler.vm();
  vm.starter().handler_runs = true;
  WakeLibraryDaemons(vm);  // The last references may have gone to one that could not run.
  static_cast<void>(
      vm.references_pending().WaitUntil(handler, [&] { return vm.heap().HasPendingReferences(); }));
}

}  // namespace gangway
