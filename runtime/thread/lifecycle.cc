#include "runtime/thread/lifecycle.h"

#include <algorithm>

#include "gc/workgang/os_thread.h"
#include "runtime/calls.h"
#include "runtime/natives/io/file_table.h"
#include "runtime/natives/io/system_calls.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/options.h"
#include "runtime/room.h"
#include "runtime/service/hooks.h"
#include "runtime/thread/library_daemons.h"
#include "runtime/thread/monitors.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr int32_t kNormalPriority = 5;
constexpr int64_t kLargestStack = int64_t{1} << 30;

std::string NameOf(JavaThread& thread, Object* object) {
  return ToUtf8(thread, GetField<Object*>(thread, object, "name"));
}

// Needs no room in the heap, for lack of which the handler has most likely failed.
void ReportFailedHandler(JavaThread& thread, Handle object) {
  std::string line = Cat("\nException: ", thread.ClassOf(thread.TakeException()).JavaName(),
                         " thrown from the UncaughtExceptionHandler in thread \"",
                         NameOf(thread, *object), "\"\n");
  if (auto stream = thread.vm().Part<FileTable>().Find(FileTable::kError))
    WriteFully(thread, *stream, line);
}

void PostThreadEvent(JavaThread& thread, VmEvent event) {
  if (WantsVmEvents(thread.vm()))
    PostVmEvent(thread.vm(), event, NameOf(thread, ThreadObject(thread)));
}

void SetStatus(JavaThread& thread, Object* object, ThreadStatus status) {
  if (object != nullptr)
    SetField<ThreadStatus>(thread, object, thread.fields().thread_status, status);
}

void OnUserThreadEnded(ThreadStarter& starter) {
  if (--starter.user_threads == 0) starter.user_thread_ended.WakeAll();
}

void UnbindThreadObject(JavaThread& thread, Object* object, ThreadStatus status) {
  SetStatus(thread, object, status);
  SetField<int64_t>(thread, object, thread.fields().thread_native, 0);
  --thread.vm().starter().live_threads;
}

// All that happens on a launched thread's own stack. A daemon's may outlast the first OS thread.
void RunLaunchedThread(JavaThread& thread) {
  thread.EndBlocking();
  thread.cpu_clock.Start();
  {
    Local object(thread, ThreadObject(thread));
    PostThreadEvent(thread, VmEvent::kThreadStarted);
    if (thread.is_library_daemon) {
      RunLibraryDaemon(thread, object);
    } else {
      CallVirtual(thread, object, "run", "()V");
    }
  }
  FinishThread(thread);
  thread.BeginBlocking();
}

// Each OS thread has a copy of the host's thread-local data, which may be large.
size_t OsThreadBytes(bool is_library_daemon) {
  return is_library_daemon ? 0 : gc::ThreadLocalBytes();
}

}  // namespace

void DriveThread(JavaThread& thread, bool has_ended) {
  for (; !has_ended; has_ended = thread.stack().Resume()) {
    uint32_t state = JavaThread::kIdle;
    if (thread.wake_state_.compare_exchange_strong(state, JavaThread::kSuspended)) return;
  }
  Vm& vm = thread.vm();
  vm.memory().Release(OsThreadBytes(thread.is_library_daemon));
  if (!thread.daemon) OnUserThreadEnded(vm.starter());
  vm.threads().Remove(thread);
}

StatusScope::StatusScope(JavaThread& thread, ThreadStatus status) : thread_(thread) {
  ++(status == ThreadStatus::kBlocked ? thread.blocked_count : thread.waited_count);
  SetStatus(thread, ThreadObject(thread), status);
}

StatusScope::~StatusScope() { SetStatus(thread_, ThreadObject(thread_), ThreadStatus::kRunnable); }

Object* ThreadObject(JavaThread& thread) { return GetRoot(thread, thread.object_root); }

void BindThreadObject(JavaThread& thread, JavaThread& target, Object* object) {
  ThreadStarter& starter = thread.vm().starter();
  ++starter.total_threads;
  int32_t live = ++starter.live_threads;
  for (int32_t peak = starter.peak_threads; peak < live;)
    starter.peak_threads.compare_exchange_weak(peak, live);
  SetRoot(thread, target.object_root, object);
  SetStatus(thread, object, ThreadStatus::kRunnable);
  SetField<int64_t>(thread, object, thread.fields().thread_native,
                    reinterpret_cast<int64_t>(&target));
  // Against a thread that interrupts this one and finds it not yet alive.
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

bool CreateThreadObject(JavaThread& thread, std::string_view name, bool daemon) {
  Method* constructor = LibraryMethod(thread, "java/lang/Thread", "<init>",
                                      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
  if (constructor == nullptr) return false;
  Local object(thread, NewObject(thread, *constructor->holder));
  Local name_string(thread, object ? NewString(thread, name) : nullptr);
  if (!name_string) return false;
  // The constructor copies these from the current thread, which is this one.
  SetField<int32_t>(thread, *object, "priority", kNormalPriority);
  SetField<bool>(thread, *object, "daemon", daemon);
  thread.daemon = daemon;
  SetRoot(thread, thread.object_root, *object);
  SetStatus(thread, *object, ThreadStatus::kRunnable);
  Local group(thread, GetRoot(thread, thread.universe().main_thread_group));
  Call(thread, constructor, object, group, name_string);
  // Only now is it alive, so no other thread lists one that has no name or id yet.
  if (thread.has_exception()) {
    SetRoot(thread, thread.object_root, nullptr);
    return false;
  }
  BindThreadObject(thread, thread, *object);
  // The library does the rest for the main thread, as it boots.
  if (&thread != &thread.vm().main_thread()) {
    Slot loader = CallStatic(thread, "java/lang/ClassLoader", "getSystemClassLoader",
                             "()Ljava/lang/ClassLoader;");
    SetField<Object*>(thread, *object, "contextClassLoader", loader.reference);
    if (!thread.has_exception()) CallVirtual(thread, group, "add", "(Ljava/lang/Thread;)V", object);
  }
  if (!thread.has_exception()) return true;
  UnbindThreadObject(thread, *object, ThreadStatus::kTerminated);
  SetRoot(thread, thread.object_root, nullptr);
  return false;
}

void FinishThread(JavaThread& thread) {
  Local uncaught(thread, thread.TakeException());
  Local object(thread, ThreadObject(thread));
  ReleaseMonitors(thread);
  if (!object) return;
  const Class& type = *thread.universe().thread_class;
  if (uncaught)
    Call(thread, type.FindMethod("dispatchUncaughtException", "(Ljava/lang/Throwable;)V"), object,
         uncaught);
  if (thread.has_exception() && thread.termination() == Termination::kNone)
    ReportFailedHandler(thread, object);
  thread.exception = nullptr;
  Call(thread, type.FindMethod("exit", "()V"), object);
  thread.exception = nullptr;
  PostThreadEvent(thread, VmEvent::kThreadEnded);

  bool locked = EnterMonitor(thread, object);
  if (thread.counts_as_guest) --thread.vm().starter().guest_threads;  // Before a join returns.
  thread.vm().starter().allocated_by_ended_threads += thread.allocated_bytes();
  thread.vm().starter().cpu_nanos_of_ended_threads += thread.cpu_clock.TotalNanos();
  UnbindThreadObject(thread, *object, ThreadStatus::kTerminated);
  if (locked) NotifyMonitor(thread, *object, true);
  ReleaseMonitors(thread);
  thread.exception = nullptr;
}

void LaunchThread(JavaThread& thread, Handle object, bool is_library_daemon) {
  Vm& vm = thread.vm();
  int64_t stack_bytes =
      std::clamp<int64_t>(GetField<int64_t>(thread, *object, "stackSize"), 0, kLargestStack);
  vm.memory().Charge(OsThreadBytes(is_library_daemon));  // Adding the thread checks the limit.
  JavaThread* started = nullptr;
  {
    BlockingRegion region(thread);
    started = vm.threads().Add(static_cast<size_t>(stack_bytes));
  }
  if (started != nullptr) {
    started->counts_as_guest = !is_library_daemon;
    started->is_library_daemon = is_library_daemon;
    started->daemon = is_library_daemon || GetField<bool>(thread, *object, "daemon");
    BindThreadObject(thread, *started, *object);
    if (!started->daemon) ++vm.starter().user_threads;
    auto run = [started] {
      DriveThread(*started, started->stack().Run([started] { RunLaunchedThread(*started); }));
    };
    if (vm.starter().Spawn(run)) return;
    if (!started->daemon) OnUserThreadEnded(vm.starter());
    UnbindThreadObject(thread, *object, ThreadStatus::kNew);
    started->counts_as_guest = false;  // It never ran, so its stack is no spare.
    BlockingRegion region(thread);
    vm.threads().Remove(*started);
  }
  vm.memory().Release(OsThreadBytes(is_library_daemon));
  ThrowOutOfMemory(
      thread,
      "unable to create native thread: possibly out of memory or process/resource limits reached");
}

void StartThread(JavaThread& thread, Handle object) {
  if (IsLibraryDaemon(thread, *object)) {
    if (!LeaveDormant(thread, *object)) LaunchThread(thread, object, /*is_library_daemon=*/true);
    return;
  }
  ThreadStarter& starter = thread.vm().starter();
  if (++starter.guest_threads > starter.guest_thread_limit) {
    ThrowOutOfMemory(thread, Cat("unable to create native thread: the host allows ",
                                 starter.guest_thread_limit));
  } else if (!EnsureRoom(thread, 0)) {
    ThrowOutOfMemory(thread, "unable to create native thread: the memory limit is reached");
  } else {
    LaunchThread(thread, object, /*is_library_daemon=*/false);
  }
  if (thread.has_exception()) --starter.guest_threads;
}

bool AwaitUserThreads(JavaThread& thread) {
  ThreadStarter& starter = thread.vm().starter();
  return starter.user_thread_ended.WaitUntil(thread, [&] { return starter.user_threads == 0; });
}

void WithJavaThread(JavaThread& thread, Object* object,
                    absl::FunctionRef<void(JavaThread&)> action) {
  thread.vm().threads().WhileStable([&] {
    auto address = GetField<int64_t>(thread, object, thread.fields().thread_native);
    if (address != 0) action(*std::bit_cast<JavaThread*>(address));
  });
}

}  // namespace gangway
