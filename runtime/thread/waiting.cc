// How a Java thread waits. Every wait ends at a Wake or a termination, and takes one of three
// forms: a task suspends its stack and gives the host its thread back, an idle daemon of the
// library suspends its stack and lets its OS thread go, and any other thread sleeps.
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/os/threads.h"
#include "runtime/thread/java_thread.h"
#include "runtime/thread/launch.h"
#include "runtime/thread/reactor.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/thread/stop/stop.h"
#include "runtime/thread/task/task.h"
#include "runtime/vm/vm.h"

namespace gangway {

bool JavaThread::Block(Deadline deadline, const PollSite& site) {
  if (!Poll(site)) return false;
  if (stop_ != nullptr) deadline = stop_->BoundWait(deadline);
  if (host.task != nullptr && host.task->suspends_to_wait()) {
    if (!wake_signal_.is_woken()) host.task->SuspendUntil(deadline);
    wake_signal_.Reset();
  } else if (std::exchange(waits.rests_at_once, false)) {
    GiveUpOsThread();
  } else if (identity.rests_when_idle() && IsDaemonWaitingForWork(deadline)) {
    if (!SleepUntil(DeadlineAfter(std::chrono::nanoseconds(kIdleThreadNanos)))) GiveUpOsThread();
  } else {
    SleepUntil(deadline);
  }
  return Poll(site);
}

int JavaThread::BlockOn(std::span<pollfd> events, Deadline deadline) {
  if (!Poll({PollSite::kWait})) return -EINTR;
  if (stop_ != nullptr) deadline = stop_->BoundWait(deadline);
  if (host.task != nullptr && host.task->suspends_to_wait()) {
    auto count_ready = [&] { return std::max(poll(events.data(), events.size(), 0), 0); };
    if (const int ready = count_ready(); ready > 0) return ready;
    const DescriptorWatch watch(*this, events);
    if (watch.failure() != 0) return -watch.failure();
    return Block(deadline) ? count_ready() : -EINTR;
  }
  int failure = 0;
  {
    BlockingRegion region(*this);
    failure = wake_signal_.Poll(events, deadline);
  }
  if (!Poll({PollSite::kWait})) return -EINTR;
  if (failure != 0) return -failure;
  return static_cast<int>(
      std::ranges::count_if(events, [](pollfd event) { return event.revents != 0; }));
}

bool JavaThread::SleepUntil(Deadline deadline) {
  BlockingRegion region(*this);
  return wake_signal_.Sleep(deadline);
}

// A thread in a scoped access goes on, or the host could not take back a buffer that it has lent.
void JavaThread::StandStill() {
  if (IsInScopedAccess(*this)) return;
  while (IsRequested(kStandStillRequest) && !IsRequested(kTerminateRequest))
    SleepUntil(kNoDeadline);
  Wake();  // The sleep may have taken a wake that was meant for the thread's next wait.
}

// A daemon may also wait inside a guest's finalizer or cleaning action, and that wait is left
// alone. The cleaner's wait for work has a time limit, after which it would only wait again.
bool JavaThread::IsDaemonWaitingForWork(Deadline deadline) const {
  const NewestFrames newest(*this);
  return newest.AreAllInLibrary() &&
         (deadline == kNoDeadline || newest.Any(CodeKind::kReferenceQueue));
}

// The OS thread goes on in DriveThread, and the next Wake starts another there.
void JavaThread::GiveUpOsThread() {
  cpu.clock.Stop();
  {
    BlockingRegion region(*this);
    stack_.Suspend();
    wake_signal_.Reset();
  }
  cpu.clock.Start();
}

void JavaThread::Wake() {
  if (!wake_signal_.Wake()) return;
  if (host.task != nullptr) return host.task->OnWake();
  ResumeOnOsThread(*this);
}

}  // namespace gangway
