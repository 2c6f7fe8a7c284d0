#include "runtime/jdk/threads/lock_waits.h"

#include <array>
#include <atomic>

#include "runtime/jdk/bindings/access.h"
#include "runtime/thread/thread_object.h"

namespace gangway {
namespace {

using Link = jdk::FieldBinding<Object*>;

constexpr int32_t kInCondition = 2;  // A bit of a node's status.

// A list of nodes, each of which names a waiting thread.
struct NodeList {
  Link start;
  Link next;
  Link waiter;
};

struct QueueClass {
  jdk::ClassBinding type;
  NodeList nodes;  // From the tail backwards, which is the direction that is always linked.
  jdk::AnyMethodBinding cancel;
};

struct ConditionClass {
  jdk::ClassBinding type;
  Link lock;
  NodeList nodes;
  jdk::FieldBinding<int32_t> status;
};

constexpr QueueClass kQueues[] = {
    {jdk::kIntSync,
     {jdk::kIntSyncTail, jdk::kIntSyncNodePrevious, jdk::kIntSyncNodeWaiter},
     jdk::kIntSyncCancel},
    {jdk::kLongSync,
     {jdk::kLongSyncTail, jdk::kLongSyncNodePrevious, jdk::kLongSyncNodeWaiter},
     jdk::kLongSyncCancel},
    {jdk::kStamped,
     {jdk::kStampedTail, jdk::kStampedNodePrevious, jdk::kStampedNodeWaiter},
     jdk::kStampedCancel},
};

constexpr ConditionClass kConditions[] = {
    {jdk::kIntSyncCondition,
     jdk::kIntSyncConditionLock,
     {jdk::kIntSyncConditionFirst, jdk::kIntSyncConditionNodeNext, jdk::kIntSyncNodeWaiter},
     jdk::kIntSyncNodeStatus},
    {jdk::kLongSyncCondition,
     jdk::kLongSyncConditionLock,
     {jdk::kLongSyncConditionFirst, jdk::kLongSyncConditionNodeNext, jdk::kLongSyncNodeWaiter},
     jdk::kLongSyncNodeStatus},
};

// The entry for the class that `object` is an instance of, or null.
template <typename Entry, size_t kCount>
const Entry* EntryFor(JavaThread& thread, Object* object, const Entry (&entries)[kCount]) {
  for (const Entry& entry : entries) {
    if (IsInstance(thread, object, entry.type)) return &entry;
  }
  return nullptr;
}

// What `of` is parked on. It is the calling thread or a task, and a task carries no virtual thread.
Object* Blocker(JavaThread& thread, const JavaThread& of) {
  Object* object =
      &of == &thread ? CurrentThreadObject(thread) : GetRoot(thread, of.identity.object_root);
  return object == nullptr ? nullptr : GetField(thread, object, jdk::kThreadParkBlocker);
}

// A signal moves a waiting thread from a condition's queue to that of its lock.
Object* AwaitedLock(JavaThread& thread, const JavaThread& of) {
  Object* blocker = Blocker(thread, of);
  const ConditionClass* condition = EntryFor(thread, blocker, kConditions);
  return condition != nullptr ? GetField(thread, blocker, condition->lock) : blocker;
}

Object* FindNode(JavaThread& thread, Object* queue, const NodeList& list,
                 absl::FunctionRef<bool(Object* waiter)> is_wanted) {
  const NoSafepointScope no_safepoint(thread);
  Object* node = GetField(thread, queue, list.start);
  while (node != nullptr && !is_wanted(GetField(thread, node, list.waiter)))
    node = GetField(thread, node, list.next);
  return node;
}

Object* FindOwnNode(JavaThread& thread, Object* queue, const NodeList& list) {
  return FindNode(thread, queue, list,
                  [&](Object* waiter) { return waiter == CurrentThreadObject(thread); });
}

void CancelNode(JavaThread& thread) {
  Object* lock = AwaitedLock(thread, thread);
  const QueueClass* queue = EntryFor(thread, lock, kQueues);
  Object* node = queue == nullptr ? nullptr : FindOwnNode(thread, lock, queue->nodes);
  if (node == nullptr) return;
  Method& cancel = *FindLoadedMethod(thread, queue->cancel);
  // Its other arguments, if any, ask for an interrupt to be reported, and are false.
  const std::array<Slot, 4> arguments = {Slot::Of(lock), Slot::Of(node)};
  Invoke(thread, cancel, std::span(arguments).first(cancel.argument_slots));
}

// A condition that is never signalled would keep a node for each wait that was left. Only the
// lock's holder may unlink them, so if the lock is busy, that is left to the next time. A guest's
// own synchronizer is left alone, since taking it would run the guest's code.
void UnlinkLeftWaits(JavaThread& thread) {
  Local condition(thread, Blocker(thread, thread));
  Local lock(thread, AwaitedLock(thread, thread));
  if (*condition == *lock || !thread.ClassOf(*lock).loader->is_library()) return;
  auto unlink_with = [&](auto try_acquire, auto unlink, auto release, auto one) {
    if (!Call(thread, try_acquire, lock, one).template As<bool>()) return;
    Call(thread, unlink, condition, nullptr);
    if (!thread.has_exception()) Call(thread, release, lock, one);
  };
  if (IsInstance(thread, *lock, jdk::kIntSync)) {
    unlink_with(jdk::kIntSyncTryAcquire, jdk::kIntSyncConditionUnlink, jdk::kIntSyncRelease, 1);
  } else {
    unlink_with(jdk::kLongSyncTryAcquire, jdk::kLongSyncConditionUnlink, jdk::kLongSyncRelease,
                int64_t{1});
  }
}

}  // namespace

bool WaitsForLock(JavaThread& thread) {
  return EntryFor(thread, AwaitedLock(thread, thread), kQueues) != nullptr;
}

bool IsAheadForLock(JavaThread& thread, JavaThread& other) {
  const NoSafepointScope no_safepoint(thread);
  Object* lock = AwaitedLock(thread, thread);
  if (EntryFor(thread, lock, kQueues) == nullptr) return false;
  Object* owner = OwnerOfAwaitedLock(thread);
  const bool is_ahead = owner != nullptr
                            ? owner == GetRoot(thread, other.identity.object_root)
                            : other.waits.park_permit && AwaitedLock(thread, other) == lock;
  return is_ahead && IsInLockQueue(thread);
}

Object* OwnerOfAwaitedLock(JavaThread& thread) {
  Object* lock = AwaitedLock(thread, thread);
  return IsInstance(thread, lock, jdk::kOwnable) ? GetField(thread, lock, jdk::kOwnableOwner)
                                                 : nullptr;
}

bool IsAheadOfVirtualThread(JavaThread& thread, JavaThread& other) {
  Object* lock = other.waits.park_permit ? AwaitedLock(thread, other) : nullptr;
  const QueueClass* queue = EntryFor(thread, lock, kQueues);
  auto is_virtual = [&](Object* waiter) { return IsInstance(thread, waiter, jdk::kVirtualThread); };
  return queue != nullptr && FindNode(thread, lock, queue->nodes, is_virtual) != nullptr;
}

// A signaller claims a node by clearing the same bit, so exactly one of the two succeeds.
bool TryLeaveCondition(JavaThread& thread) {
  const NoSafepointScope no_safepoint(thread);
  Object* blocker = Blocker(thread, thread);
  // With no memory for a node, the library stands in no queue, and only naps.
  if (blocker == nullptr) return true;
  const ConditionClass* condition = EntryFor(thread, blocker, kConditions);
  Object* node = condition == nullptr ? nullptr : FindOwnNode(thread, blocker, condition->nodes);
  if (node == nullptr) return false;
  const std::atomic_ref status(*node->At<int32_t>(OffsetOf(thread, condition->status)));
  if ((status.fetch_and(~kInCondition) & kInCondition) == 0) return false;
  SetField(thread, node, condition->nodes.waiter, nullptr);  // It may stay until the next signal.
  return true;
}

bool IsInLockQueue(JavaThread& thread) {
  Object* lock = AwaitedLock(thread, thread);
  const QueueClass* queue = EntryFor(thread, lock, kQueues);
  return queue != nullptr && FindOwnNode(thread, lock, queue->nodes) != nullptr;
}

void LeaveLockQueue(JavaThread& thread) {
  if (Blocker(thread, thread) == nullptr) return;
  thread.CleanUp([&] {
    CancelNode(thread);
    if (!thread.has_exception()) UnlinkLeftWaits(thread);
  });
  SetField(thread, CurrentThreadObject(thread), jdk::kThreadParkBlocker, nullptr);
}

}  // namespace gangway
