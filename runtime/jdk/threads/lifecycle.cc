#include "runtime/jdk/threads/lifecycle.h"

#include <algorithm>
#include <string>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/releases/threads.h"
#include "runtime/jdk/threads/library_daemons.h"
#include "runtime/jdk/virtual_threads/scheduler.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr int64_t kLargestStack = int64_t{1} << 30;

std::string NameOf(JavaThread& thread, Object* object) {
  return ToUtf8(thread, GetField(thread, object, jdk::kThreadName));
}

// It allocates nothing in the heap, since a full heap is the likeliest reason for the failure.
void ReportFailedHandler(JavaThread& thread, Handle object) {
  std::string line = Cat("\nException: ", thread.ClassOf(thread.TakeException()).JavaName(),
                         " thrown from the UncaughtExceptionHandler in thread \"",
                         NameOf(thread, *object), "\"\n");
  if (auto stream = thread.vm().Part<FileTable>().Find(FileTable::kError))
    WriteFully(thread, *stream, line);
}

void PostThreadEvent(JavaThread& thread, VmEvent event) {
  Vm& vm = thread.vm();
  if (vm.observer().WantsVmEvents(vm))
    vm.observer().OnVmEvent(vm, event, NameOf(thread, ThreadObject(thread)));
}

// All that happens on a launched thread's own stack.
void RunLaunchedThread(JavaThread& thread, const ThreadBody& carried_body) {
  thread.EndBlocking();
  thread.cpu.clock.Start();
  {
    Local object(thread, ThreadObject(thread));
    PostThreadEvent(thread, VmEvent::kThreadStarted);
    if (carried_body) {
      carried_body(thread);
    } else if (thread.identity.is_library_daemon) {
      thread.vm().Part<LibraryDaemons>().Run(thread, object);
    } else {
      Call(thread, jdk::kThreadRun, object);
    }
  }
  FinishThread(thread);
  thread.BeginBlocking();
}

bool Launch(JavaThread& thread, JavaThread& started, const CarriedOver* carried) {
  if (carried == nullptr)
    return LaunchOnOsThread(started, [](JavaThread& self) { RunLaunchedThread(self, nullptr); });
  started.identity.is_carried_over = true;
  VmStack& stack = started.stack();
  if (!stack.GrowJavaStack(stack.java_base() + carried->stack_slots)) return false;
  auto run = [body = carried->body](JavaThread& self) { RunLaunchedThread(self, body); };
  if (!carried->begins_by_waiting) return LaunchOnOsThread(started, run);
  const BlockingRegion region(thread);
  LaunchAtRest(started, run);
  return true;
}

}  // namespace

bool CreateThreadObject(JavaThread& thread, std::string_view name, bool daemon) {
  GW_ASSERT(ThreadObject(thread) == nullptr);
  const Class* type = RequireInitialized(thread, jdk::kThread);
  if (type == nullptr) return false;
  Local object(thread, NewObject(thread, *type));
  Local name_string(thread, object ? NewString(thread, name) : nullptr);
  if (!name_string) return false;
  thread.identity.daemon = daemon;
  SetRoot(thread, thread.identity.object_root, *object);
  SetThreadStatus(thread, *object, ThreadStatus::kRunnable);
  Local group(thread, GetRoot(thread, thread.universe().main_thread_group));
  if (!ConstructOwnThread(thread, group, name_string, daemon)) {
    SetRoot(thread, thread.identity.object_root, nullptr);
    return false;
  }
  // Only now is it alive, so no other thread lists one that has no name or id yet.
  BindThreadObject(thread, thread, *object);
  // The library does the rest for the main thread, as it boots.
  if (&thread != &thread.vm().main_thread()) {
    Slot loader = Call(thread, jdk::kClassLoaderGetSystem);
    SetField(thread, *object, jdk::kThreadContextLoader, loader.reference);
    if (!thread.has_exception()) JoinThreadGroup(thread, group);
  }
  if (!thread.has_exception()) return true;
  UnbindThreadObject(thread, *object, ThreadStatus::kTerminated);
  SetRoot(thread, thread.identity.object_root, nullptr);
  return false;
}

void FinishThread(JavaThread& thread) {
  Local uncaught(thread, thread.TakeException());
  Local object(thread, ThreadObject(thread));
  ReleaseMonitors(thread);
  if (!object) return;
  if (uncaught) Call(thread, jdk::kThreadDispatchUncaught, object, uncaught);
  if (thread.has_exception() && thread.termination() == Termination::kNone)
    ReportFailedHandler(thread, object);
  thread.exception = nullptr;
  Call(thread, jdk::kThreadExit, object);
  thread.exception = nullptr;
  PostThreadEvent(thread, VmEvent::kThreadEnded);
  const bool locked = EnterMonitor(thread, object);
  // A thread that has joined this one may start another at once, and must find the place free.
  ThreadCensus& census = thread.vm().census();
  if (thread.identity.counts_as_guest) census.RemoveGuestThread();
  if (thread.identity.is_of_scheduler) thread.vm().Part<VirtualThreadScheduler>().RemoveThread();
  census.AddUsageOf(thread);
  UnbindThreadObject(thread, *object, ThreadStatus::kTerminated);
  if (locked) NotifyMonitor(thread, *object, /*all=*/true);
  ReleaseMonitors(thread);
  thread.exception = nullptr;
}

void LaunchThread(JavaThread& thread, Handle object, ThreadRole role, const CarriedOver* carried) {
  const bool is_library_daemon = role == ThreadRole::kLibraryDaemon;
  Vm& vm = thread.vm();
  const int64_t stack_bytes =
      std::clamp<int64_t>(SettingsOfThread(thread, *object).stack_bytes, 0, kLargestStack);
  vm.memory().Charge(OsThreadBytes(is_library_daemon),
                     MemoryUse::kStacks);  // Adding the thread checks the limit.
  JavaThread* started = nullptr;
  {
    BlockingRegion region(thread);
    started = vm.threads().Add(static_cast<size_t>(stack_bytes));
  }
  if (started != nullptr) {
    ThreadIdentity& identity = started->identity;
    identity.counts_as_guest = role == ThreadRole::kGuest;
    identity.is_of_scheduler = role == ThreadRole::kScheduler;
    identity.is_library_daemon = is_library_daemon;
    identity.daemon = is_library_daemon || SettingsOfThread(thread, *object).is_daemon;
    BindThreadObject(thread, *started, *object);
    if (Launch(thread, *started, carried)) return;
    UnbindThreadObject(thread, *object, ThreadStatus::kNew);
    identity.counts_as_guest = false;  // Or its stack would be offered to OsThreadPool for reuse.
    BlockingRegion region(thread);
    vm.threads().Remove(*started);
  }
  vm.memory().Release(OsThreadBytes(is_library_daemon), MemoryUse::kStacks);
  ThrowOutOfMemory(
      thread,
      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void StartThread(JavaThread& thread, Handle object) {
  if (!IsLibraryDaemon(thread, *object)) return StartWithinLimits(thread, object, nullptr);
  if (!thread.vm().Part<LibraryDaemons>().LeaveDormant(thread, *object))
    LaunchThread(thread, object, ThreadRole::kLibraryDaemon);
}

void StartWithinLimits(JavaThread& thread, Handle object, const CarriedOver* carried) {
  ThreadCensus& census = thread.vm().census();
  const bool is_carrier = IsInstance(thread, *object, jdk::kCarrierThread);
  const bool is_of_scheduler = IsSchedulerThread(thread, *object) &&
                               thread.vm().Part<VirtualThreadScheduler>().TryAddThread(is_carrier);
  if (!is_of_scheduler && !census.AddGuestThread()) {
    ThrowOutOfMemory(thread,
                     Cat("unable to create native thread: the host allows ", census.guest_limit()));
  } else if (!EnsureMemory(thread, 0)) {
    ThrowOutOfMemory(thread, "unable to create native thread: the memory limit is reached");
  } else {
    LaunchThread(thread, object, is_of_scheduler ? ThreadRole::kScheduler : ThreadRole::kGuest,
                 carried);
  }
  if (!thread.has_exception()) return;
  if (is_of_scheduler) {
    thread.vm().Part<VirtualThreadScheduler>().RemoveThread();
  } else {
    census.RemoveGuestThread();
  }
}

}  // namespace gangway
