#include "runtime/thread/sync/monitors.h"

#include <algorithm>

#include "base/mutex.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/sync/monitor_parts.h"
#include "runtime/thread/sync/virtual_monitors.h"
#include "runtime/thread/task/task_holders.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/vm.h"

namespace gangway {

// A thread that is queued to enter a monitor, or waits in one. The object is in the thread's
// WaitState::monitor_root. The state changes under the bucket's lock, and a waiter that is
// kReleased has been woken and has left the bucket.
struct MonitorWaiter {
  enum State : uint8_t { kEntering, kWaiting, kReleased };

  JavaThread& thread;
  std::atomic<State> state;
  MonitorWaiter* previous = nullptr;
  MonitorWaiter* next = nullptr;
};

namespace {

using Bucket = MonitorTable::Bucket;
using gc::header::kInflated;
using gc::header::kThinLocked;
using gc::header::kUnlocked;

constexpr int kSpins = 1000;
constexpr size_t kLocksWithoutSlots = 4096;

// Only the monitor's owner may call it. It retries because another thread may be setting the hash.
void SetTag(Object* object, uint64_t tag) {
  while (!TrySwapLockTag(object, LockTagOf(object), tag)) {
  }
}

void Enqueue(Bucket& bucket, MonitorWaiter& waiter) ABSL_EXCLUSIVE_LOCKS_REQUIRED(bucket.mutex) {
  GW_ASSERT(waiter.state != MonitorWaiter::kReleased && waiter.next == nullptr);
  waiter.previous = bucket.last;
  (bucket.last != nullptr ? bucket.last->next : bucket.first) = &waiter;
  bucket.last = &waiter;
}

void Dequeue(Bucket& bucket, MonitorWaiter& waiter) ABSL_EXCLUSIVE_LOCKS_REQUIRED(bucket.mutex) {
  GW_ASSERT(waiter.state != MonitorWaiter::kReleased);
  (waiter.previous != nullptr ? waiter.previous->next : bucket.first) = waiter.next;
  (waiter.next != nullptr ? waiter.next->previous : bucket.last) = waiter.previous;
}

MonitorWaiter* FindWaiter(JavaThread& thread, MonitorWaiter* from, Object* object,
                          MonitorWaiter::State state) {
  while (from != nullptr &&
         (from->state != state || GetRoot(thread, from->thread.waits.monitor_root) != object)) {
    from = from->next;
  }
  return from;
}

// Wakes the first waiter in this state. The tag is then no longer kInflated, so the woken thread
// must inflate it again on behalf of those still queued. Platform threads come first, since a
// virtual thread might find no carrier while they wait.
void WakeOne(JavaThread& thread, Bucket& bucket, Object* object, MonitorWaiter::State state)
    ABSL_EXCLUSIVE_LOCKS_REQUIRED(bucket.mutex) {
  MonitorWaiter* waiter = FindWaiter(thread, bucket.first, object, state);
  // The host may never resume a task, and a virtual thread behind it would not notice.
  if (waiter == nullptr || waiter->thread.host.task != nullptr)
    WakeVirtualWaiter(thread, object, state == MonitorWaiter::kWaiting);
  if (waiter == nullptr) return;
  Dequeue(bucket, *waiter);
  waiter->state = MonitorWaiter::kReleased;
  waiter->thread.Wake();
}

// Takes a waiter out of its bucket, if it is still there. The lock also keeps
// the waiter alive until whoever released it has done with it.
void Leave(JavaThread& thread, Bucket& bucket, MonitorWaiter& waiter, Object* object,
           bool gives_up) {
  ScopedLock lock(bucket.mutex);
  if (waiter.state != MonitorWaiter::kReleased) {
    Dequeue(bucket, waiter);
  } else if (gives_up) {
    WakeOne(thread, bucket, object, MonitorWaiter::kEntering);
  }
}

// Takes a monitor that the thread does not hold, and gives it `tag`. That is kInflated for a thread
// that was woken from the queue, since others may still be there and the next exit must wake one.
bool Acquire(JavaThread& thread, Handle object, uint64_t tag) {
  for (;; tag = kInflated) {
    if (SpinForMonitor(*object, tag)) return true;
    Bucket& bucket = BucketOf(thread, *object);
    MonitorWaiter waiter{thread, MonitorWaiter::kEntering};
    {
      ScopedLock lock(bucket.mutex);
      if (!InflateMonitor(*object)) continue;
      SetRoot(thread, thread.waits.monitor_root, *object);
      Enqueue(bucket, waiter);
    }
    StatusScope status(thread, ThreadStatus::kBlocked);
    ContendedWait wait(thread, "a monitor", /*is_queued=*/true);
    auto holds = [&](JavaThread& task) {
      if (task.locks.empty()) return false;
      task.OnResume();  // Brings its references up to date.
      return GetRoot(thread, task.waits.monitor_root) != *object && HoldsMonitor(task, *object);
    };
    bool alive = true;
    // Once the tag is no longer kInflated, the queue depends on the woken thread to inflate it
    // again. That may be a task that nobody resumes, so any other waiter that notices tries for the
    // monitor itself.
    while (alive && waiter.state != MonitorWaiter::kReleased && LockTagOf(*object) == kInflated)
      alive = wait.Block(holds, kNoDeadline, {PollSite::kWait});
    Leave(thread, bucket, waiter, *object, !alive);
    SetRoot(thread, thread.waits.monitor_root, nullptr);
    if (!alive) return false;
  }
}

bool CheckOwner(JavaThread& thread, Object* object) {
  return HoldsMonitor(thread, object) ||
         Throw(thread, kIllegalMonitorStateException, "current thread is not owner");
}

// Returns once the waiter is released, or is still unnotified when the wait ends.
bool AwaitNotification(JavaThread& thread, Handle object, MonitorWaiter& waiter,
                       Deadline deadline) {
  while (waiter.state != MonitorWaiter::kReleased) {
    bool notified = waiter.state != MonitorWaiter::kWaiting;
    if (!notified && (IsInterrupted(thread, false) || std::chrono::steady_clock::now() >= deadline))
      break;
    // A notified thread should act on it, so a stop treats it as holding the monitor already.
    const PollSite site = {.kind = PollSite::kWait, .released = notified ? nullptr : &object};
    if (!thread.Block(notified ? kNoDeadline : deadline, site)) return false;
  }
  return true;
}

// For a thread that was notified and cannot act on it. Java lets a wait end for no reason.
void PassNotificationOn(JavaThread& thread, Object* object) {
  Bucket& bucket = BucketOf(thread, object);
  ScopedLock lock(bucket.mutex);
  WakeOne(thread, bucket, object, MonitorWaiter::kWaiting);
}

}  // namespace

void UnlockMonitor(JavaThread& thread, Object* object) {
  const NoSafepointScope no_safepoint(thread);
  GW_ASSERT(LockTagOf(object) != kUnlocked);
  if (TrySwapLockTag(object, kThinLocked, kUnlocked)) return;
  Bucket& bucket = BucketOf(thread, object);
  ScopedLock lock(bucket.mutex);
  SetTag(object, kUnlocked);
  WakeOne(thread, bucket, object, MonitorWaiter::kEntering);
}

bool SpinForMonitor(Object* object, uint64_t tag) {
  for (int i = 0; i < kSpins; ++i) {
    if (LockTagOf(object) == kUnlocked && TrySwapLockTag(object, kUnlocked, tag)) return true;
  }
  return false;
}

bool InflateMonitor(Object* object) {
  return LockTagOf(object) == kInflated || TrySwapLockTag(object, kThinLocked, kInflated);
}

bool HoldsMonitor(const JavaThread& thread, const Object* object) {
  return std::any_of(thread.locks.rbegin(), thread.locks.rend(),
                     [&](const auto& held) { return held.object == object; });
}

bool MakeRoomForMonitor(JavaThread& thread) {
  thread.MaybeSafepoint();
  // javac keeps each locked object in a slot of its frame, so only hand-made bytecode has many more
  // locks than slots.
  auto slots = static_cast<size_t>(thread.stack().java_limit() - thread.stack().java_base());
  if (thread.locks.size() > slots + kLocksWithoutSlots) return ThrowStackOverflow(thread);
  return !thread.locks.is_full() || thread.locks.Grow(thread) || ThrowStackOverflow(thread);
}

bool EnterMonitor(JavaThread& thread, Handle object) {
  if (!MakeRoomForMonitor(thread)) return false;
  bool outermost = LockTagOf(*object) == kUnlocked || !HoldsMonitor(thread, *object);
  if (outermost && !Acquire(thread, object, kThinLocked)) return false;
  thread.locks.push_back({*object, outermost});
  return true;
}

bool ExitMonitor(JavaThread& thread, Object* object) {
  if (!thread.locks.empty() && thread.locks.back().object == nullptr) {
    thread.locks.pop_back();  // A handler is leaving a monitor that a wait has given up.
    return true;
  }
  if (!CheckOwner(thread, object)) return false;
  auto held =
      std::ranges::find(thread.locks.rbegin(), thread.locks.rend(), object, &HeldLock::object);
  if (held->outermost) UnlockMonitor(thread, object);
  thread.locks.erase(std::next(held).base());
  return true;
}

void ReleaseMonitors(JavaThread& thread, size_t keep) {
  for (; thread.locks.size() > keep; thread.locks.pop_back()) {
    if (thread.locks.back().outermost) UnlockMonitor(thread, thread.locks.back().object);
  }
}

void WaitInMonitor(JavaThread& thread, Handle object, Deadline deadline) {
  if (!CheckOwner(thread, *object)) return;
  bool notified = false;
  if (!IsInterrupted(thread, false)) {
    Bucket& bucket = BucketOf(thread, *object);
    MonitorWaiter waiter{thread, MonitorWaiter::kWaiting};
    bool alive = false;
    {
      // A notifier changes the status too, so this scope covers all the time in the bucket.
      StatusScope status(
          thread, deadline == kNoDeadline ? ThreadStatus::kWaiting : ThreadStatus::kTimedWaiting);
      {
        ScopedLock lock(bucket.mutex);
        SetRoot(thread, thread.waits.monitor_root, *object);
        Enqueue(bucket, waiter);
      }
      UnlockMonitor(thread, *object);
      alive = AwaitNotification(thread, object, waiter, deadline);
      Leave(thread, bucket, waiter, *object, !alive);
    }
    SetRoot(thread, thread.waits.monitor_root, nullptr);
    notified = waiter.state != MonitorWaiter::kWaiting;
    if (!alive || !Acquire(thread, object, notified ? kInflated : kThinLocked)) {
      if (notified) PassNotificationOn(thread, *object);
      // The entries stay for those who unwind, but no longer own the monitor.
      for (auto& held : thread.locks) {
        if (held.object == *object) held = {nullptr, false};
      }
      return;
    }
  }
  // A notified thread keeps its interrupt pending, so that no notification is lost.
  if (!notified) ThrowIfInterrupted(thread);
}

void ThrowIfInterrupted(JavaThread& thread) {
  if (IsInterrupted(thread, true)) Throw(thread, kInterruptedException);
}

void NotifyMonitor(JavaThread& thread, Object* object, bool all) {
  // Whoever waits has given the object a hash.
  if (!CheckOwner(thread, object) || (object->header().load() & gc::header::kHashMask) == 0) return;
  Bucket& bucket = BucketOf(thread, object);
  ScopedLock lock(bucket.mutex);
  for (MonitorWaiter* waiter = bucket.first;
       (waiter = FindWaiter(thread, waiter, object, MonitorWaiter::kWaiting)) != nullptr;) {
    waiter->state = MonitorWaiter::kEntering;
    SetThreadStatus(thread, GetRoot(thread, waiter->thread.identity.object_root),
                    ThreadStatus::kBlocked);
    SetTag(object, kInflated);
    if (!all) return;
  }
  if (NotifyVirtualWaiters(thread, object, all)) SetTag(object, kInflated);
}

}  // namespace gangway
