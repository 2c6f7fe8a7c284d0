#include "runtime/thread/launch.h"

#include <utility>

#include "base/os/threads.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// What the OS thread does once the Java thread's stack has ended or been suspended. It frees the
// thread, or leaves it to the next Wake.
void DriveThread(JavaThread& thread, bool has_ended) {
  for (; !has_ended; has_ended = thread.stack().Resume()) {
    if (thread.wake_signal().MarkSuspended()) return;
  }
  Vm& vm = thread.vm();
  vm.memory().Release(OsThreadBytes(thread.identity.is_library_daemon), MemoryUse::kStacks);
  if (!thread.identity.daemon) vm.census().RemoveUserThread();
  vm.threads().Remove(thread);
}

void CountAsLaunched(JavaThread& thread) {
  GW_ASSERT(!thread.is_running());
  if (!thread.identity.daemon) thread.vm().census().AddUserThread();
  thread.cpu.meter.SetUse(CpuUse::kOwnThreads);
}

// The body moves to the Java thread's stack, which may outlast this OS thread.
void Begin(JavaThread& thread, ThreadBody& body) {
  DriveThread(thread, thread.stack().Run([&] { std::exchange(body, nullptr)(thread); }));
}

}  // namespace

// Each OS thread has a copy of the host's thread-local data, which may be large.
size_t OsThreadBytes(bool is_library_daemon) { return is_library_daemon ? 0 : ThreadLocalBytes(); }

bool LaunchOnOsThread(JavaThread& thread, ThreadBody body) {
  CountAsLaunched(thread);
  Vm& vm = thread.vm();
  if (vm.os_threads().Spawn([&thread, body = std::move(body)]() mutable { Begin(thread, body); }))
    return true;
  if (!thread.identity.daemon) vm.census().RemoveUserThread();
  return false;
}

void LaunchAtRest(JavaThread& thread, ThreadBody body) {
  GW_ASSERT(thread.identity.rests_when_idle());
  CountAsLaunched(thread);
  thread.waits.rests_at_once = true;
  Begin(thread, body);
}

void ResumeOnOsThread(JavaThread& daemon) {
  GW_ASSERT(daemon.identity.rests_when_idle());
  Vm& vm = daemon.vm();
  if (vm.os_threads().Spawn([&daemon] { DriveThread(daemon, daemon.stack().Resume()); })) return;
  daemon.wake_signal().UndoWake();
  vm.threads().NoteStrandedDaemon();
}

void EndStrandedThreads(Vm& vm) {
  for (;;) {
    JavaThread* stranded = nullptr;
    vm.threads().ForEach([&](JavaThread& each) {
      if (each.identity.rests_when_idle() && each.wake_signal().is_suspended()) stranded = &each;
    });
    if (stranded == nullptr || !stranded->wake_signal().Wake()) return;
    DriveThread(*stranded, stranded->stack().Resume());
  }
}

}  // namespace gangway
