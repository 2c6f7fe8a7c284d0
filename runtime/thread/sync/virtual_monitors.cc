#include "runtime/thread/sync/virtual_monitors.h"

#include <algorithm>

#include "runtime/thread/continuation/continuation.h"
#include "runtime/thread/sync/monitor_parts.h"
#include "runtime/thread/sync/virtual_waiters.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/class_library.h"

namespace gangway {
namespace {

using gc::header::kInflated;
using gc::header::kThinLocked;
using Wait = StackChunk::Wait;

// Takes the monitor and gives it `tag`, or else queues for it and returns false.
bool TakeOrQueue(JavaThread& thread, Object* waiter, uint64_t tag) {
  Object* monitor = MonitorOfWaiter(thread, waiter);
  while (!SpinForMonitor(monitor, tag)) {
    const ScopedLock lock(BucketOf(thread, monitor).mutex);
    if (!InflateMonitor(monitor)) continue;
    VirtualQueue(thread, monitor, VirtualQueue::kEntering).Append(waiter);
    thread.vm().library().NoteBlocking(thread);
    return false;
  }
  return true;
}

// Makes a waiter, and a chunk that refers to it. False if the thread must stay on its carrier.
bool SaveForMonitor(JavaThread& thread, Handle monitor, Wait wait, Local& chunk) {
  const Local waiter(thread, NewVirtualWaiter(thread, monitor));
  if (!waiter) thread.frames.continuation->NoteLackOfMemory();
  return waiter &&
         thread.frames.continuation->Save(chunk, wait, waiter) == Continuation::Pin::kNone;
}

bool HasVirtualWaiters(JavaThread& thread) { return thread.vm().monitors().virtual_queues != 0; }

}  // namespace

bool EnterMonitorOrUnmount(JavaThread& thread, Handle object) {
  Continuation* continuation = Continuation::OfVirtualThread(thread);
  if (continuation == nullptr || HoldsMonitor(thread, *object)) return EnterMonitor(thread, object);
  if (!MakeRoomForMonitor(thread)) return false;
  while (!SpinForMonitor(*object, kThinLocked)) {
    Local chunk(thread);
    if (SaveForMonitor(thread, object, Wait::kEntering, chunk)) {
      if (TakeOrQueue(thread, StackChunk(thread, *chunk).waiter(), kThinLocked)) break;
      continuation->Suspend(*chunk);
      return false;
    }
    const Deadline next_try = continuation->TakeTimeOfNextTry();
    if (next_try == kNoDeadline) return EnterMonitor(thread, object);
    if (!thread.Block(next_try)) return false;
  }
  thread.locks.push_back({*object, true});
  return true;
}

void WaitInMonitorOrUnmount(JavaThread& thread, Handle object, int64_t millis, Deadline deadline) {
  Continuation* continuation = Continuation::OfVirtualThread(thread);
  Local chunk(thread);
  if (continuation == nullptr || !HoldsMonitor(thread, *object) || IsInterrupted(thread, false))
    return WaitInMonitor(thread, object, deadline);
  // A wait may end for no reason, and its caller then waits again.
  if (!SaveForMonitor(thread, object, Wait::kWaiting, chunk))
    return WaitInMonitor(thread, object, std::min(deadline, continuation->TakeTimeOfNextTry()));
  {
    const ScopedLock lock(BucketOf(thread, *object).mutex);
    thread.vm().library().NoteWaiting(thread, millis);
    VirtualQueue(thread, *object, VirtualQueue::kWaiting)
        .Append(StackChunk(thread, *chunk).waiter());
  }
  UnlockMonitor(thread, *object);
  continuation->Suspend(*chunk);
}

Object* AwaitedMonitor(JavaThread& thread, const StackChunk& chunk) {
  Object* waiter = chunk.waiter();
  return waiter != nullptr ? MonitorOfWaiter(thread, waiter) : nullptr;
}

bool TakeAwaitedMonitor(JavaThread& thread, StackChunk& chunk) {
  const NoSafepointScope no_safepoint(thread);
  Object* waiter = chunk.waiter();
  Object* monitor = MonitorOfWaiter(thread, waiter);
  bool was_waiting = false;
  {
    const ScopedLock lock(BucketOf(thread, monitor).mutex);
    for (const VirtualQueue::Kind kind : {VirtualQueue::kEntering, VirtualQueue::kWaiting}) {
      VirtualQueue queue(thread, monitor, kind);
      if (!queue.Contains(waiter)) continue;
      queue.Remove(waiter);
      was_waiting = kind == VirtualQueue::kWaiting;
    }
  }
  if (chunk.wait() == Wait::kWaiting)
    chunk.set_wait(was_waiting ? Wait::kUnnotified : Wait::kNotified);
  // If it was woken, those who are still queued depend on it to inflate the monitor again.
  return TakeOrQueue(thread, waiter, kInflated);
}

bool MayVirtualThreadBeEntering(JavaThread& thread, Object* monitor) {
  if (!HasVirtualWaiters(thread) || LockTagOf(monitor) != kInflated) return false;
  MonitorTable::Bucket& bucket = BucketOf(thread, monitor);
  if (!bucket.mutex.TryLock()) return true;
  const bool is_entering =
      VirtualQueue(thread, monitor, VirtualQueue::kEntering).first() != nullptr;
  bucket.mutex.Unlock();
  return is_entering;
}

void WakeVirtualWaiter(JavaThread& thread, Object* monitor, bool is_waiting) {
  if (!HasVirtualWaiters(thread)) return;
  VirtualQueue queue(thread, monitor,
                     is_waiting ? VirtualQueue::kWaiting : VirtualQueue::kEntering);
  Object* waiter = queue.first();
  if (waiter == nullptr) return;
  queue.Remove(waiter);
  if (is_waiting) thread.vm().library().NoteNotified(thread, ThreadOfWaiter(thread, waiter));
  thread.vm().library().Unblock(thread, ThreadOfWaiter(thread, waiter));
}

bool NotifyVirtualWaiters(JavaThread& thread, Object* monitor, bool all) {
  if (!HasVirtualWaiters(thread)) return false;
  VirtualQueue waiting(thread, monitor, VirtualQueue::kWaiting);
  if (waiting.first() == nullptr) return false;
  VirtualQueue entering(thread, monitor, VirtualQueue::kEntering);
  for (Object* waiter = waiting.first(); waiter != nullptr;
       waiter = all ? waiting.first() : nullptr) {
    waiting.Remove(waiter);
    entering.Append(waiter);
    thread.vm().library().NoteNotified(thread, ThreadOfWaiter(thread, waiter));
  }
  return true;
}

}  // namespace gangway
