#include "runtime/thread/lock_waits.h"

#include <algorithm>
#include <array>

#include "runtime/calls.h"
#include "runtime/check.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/newest_frames.h"

namespace gangway {
namespace {

constexpr std::string_view kLocks = "java/util/concurrent/locks/";
constexpr int32_t kInCondition = 2;  // A bit of a node's status.

bool IsCondition(const Class& type) {
  return type.loader->is_library() && type.name().starts_with(kLocks) &&
         type.name().ends_with("$ConditionObject");
}

// The library's class that keeps this object's queue of waiting threads, or null.
Class* QueueClassOf(JavaThread& thread, Object* lock) {
  if (lock == nullptr) return nullptr;
  for (Class* type = &thread.ClassOf(lock); type != nullptr; type = type->super) {
    if (!type->loader->is_library() || !type->name().starts_with(kLocks)) continue;
    const std::string_view name = type->name().substr(kLocks.size());
    if (name == "AbstractQueuedSynchronizer" || name == "AbstractQueuedLongSynchronizer" ||
        name == "StampedLock") {
      return type;
    }
  }
  return nullptr;
}

// What `of` is parked on.
Object* Blocker(JavaThread& thread, const JavaThread& of) {
  Object* object = GetRoot(thread, of.object_root);
  return object == nullptr ? nullptr : GetField<Object*>(thread, object, "parkBlocker");
}

// A signal moves a waiting thread from a condition's queue to that of its lock.
Object* AwaitedLock(JavaThread& thread, const JavaThread& of) {
  Object* blocker = Blocker(thread, of);
  return blocker != nullptr && IsCondition(thread.ClassOf(blocker))
             ? GetField<Object*>(thread, blocker, "this$0")
             : blocker;
}

Object* FindOwnNode(JavaThread& thread, Object* queue, std::string_view start,
                    std::string_view link) {
  Object* node = GetField<Object*>(thread, queue, start);
  while (node != nullptr && GetField<Object*>(thread, node, "waiter") != ThreadObject(thread)) {
    node = GetField<Object*>(thread, node, link);
  }
  return node;
}

Object* NodeInLockQueue(JavaThread& thread) {
  Object* lock = AwaitedLock(thread, thread);
  return QueueClassOf(thread, lock) == nullptr ? nullptr
                                               : FindOwnNode(thread, lock, "tail", "prev");
}

Method& MethodNamed(Class& type, std::string_view name) {
  Method* method = std::ranges::find(type.methods, name, &Method::name);
  GW_CHECK(method != type.methods.end());
  return *method;
}

void CancelNode(JavaThread& thread) {
  Object* node = NodeInLockQueue(thread);
  if (node == nullptr) return;
  Object* lock = AwaitedLock(thread, thread);
  Method& cancel = MethodNamed(*QueueClassOf(thread, lock), "cancelAcquire");
  // Its other arguments ask for an interrupt to be reported, and are false.
  const std::array<Slot, 4> arguments = {Slot::Of(lock), Slot::Of(node)};
  Invoke(thread, cancel, std::span(arguments).first(cancel.argument_slots));
}

// A condition that is never signalled would keep a node for each wait that was left. Only the
// lock's holder may unlink them, so if the lock is busy, that is left to the next time.
void UnlinkLeftWaits(JavaThread& thread) {
  Local condition(thread, Blocker(thread, thread));
  Local lock(thread, AwaitedLock(thread, thread));
  if (*condition == *lock || !thread.ClassOf(*lock).loader->is_library()) return;
  if (!CallVirtual(thread, lock, "tryAcquire", "(I)Z", 1).As<bool>()) return;
  Call(thread, &MethodNamed(thread.ClassOf(*condition), "unlinkCancelledWaiters"), condition,
       nullptr);
  if (!thread.has_exception()) CallVirtual(thread, lock, "release", "(I)Z", 1);
}

}  // namespace

bool IsLockCode(const Method& method) {
  if (!IsLibraryCode(method)) return false;
  const std::string_view type = method.holder->name();
  return type.starts_with(kLocks) || type.starts_with("java/util/concurrent/Semaphore") ||
         type.starts_with("java/util/concurrent/CountDownLatch") ||
         (type == "java/util/concurrent/ForkJoinPool" && method.name().ends_with("Block")) ||
         (type.ends_with("/misc/Unsafe") && method.name() == "park");
}

ParkFrames InspectPark(const JavaThread& thread) {
  ParkFrames frames;
  NewestFrames(thread).Any([&](const Method& method) {
    if (!IsLockCode(method)) return true;
    ++frames.count;
    frames.is_in_condition = frames.is_in_condition || IsCondition(*method.holder);
    return false;
  });
  return frames;
}

bool WaitsForLock(JavaThread& thread) {
  return QueueClassOf(thread, AwaitedLock(thread, thread)) != nullptr;
}

bool IsAheadForLock(JavaThread& thread, JavaThread& other) {
  Object* lock = AwaitedLock(thread, thread);
  const Class* type = QueueClassOf(thread, lock);
  if (type == nullptr) return false;
  const bool notes_owner = type->super != thread.universe().object_class;
  Object* owner =
      notes_owner ? GetField<Object*>(thread, lock, thread.fields().lock_owner) : nullptr;
  const bool is_ahead = owner != nullptr ? owner == GetRoot(thread, other.object_root)
                                         : other.park_permit && AwaitedLock(thread, other) == lock;
  return is_ahead && IsInLockQueue(thread);
}

bool TryLeaveCondition(JavaThread& thread) {
  Object* condition = Blocker(thread, thread);
  if (condition == nullptr || !IsCondition(thread.ClassOf(condition))) return false;
  Object* node = FindOwnNode(thread, condition, "firstWaiter", "nextWaiter");
  if (node == nullptr) return false;
  const uint32_t status = LibraryField(thread.ClassOf(node), "status").offset;
  if ((std::atomic_ref(*node->At<int32_t>(status)).fetch_and(~kInCondition) & kInCondition) == 0)
    return false;
  SetField<Object*>(thread, node, "waiter", nullptr);  // The node may stay until the next signal.
  return true;
}

bool IsInLockQueue(JavaThread& thread) { return NodeInLockQueue(thread) != nullptr; }

void LeaveLockQueue(JavaThread& thread) {
  if (Blocker(thread, thread) == nullptr) return;
  thread.CleanUp([&] {
    CancelNode(thread);
    if (!thread.has_exception()) UnlinkLeftWaits(thread);
  });
  SetField<Object*>(thread, ThreadObject(thread), "parkBlocker", nullptr);
}

}  // namespace gangway
