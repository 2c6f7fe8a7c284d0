#include "runtime/thread/lock_waits.h"

#include "runtime/calls.h"
#include "runtime/link/class_loading.h"
#include "runtime/natives/native.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/task.h"

namespace gangway {
namespace {

constexpr std::string_view kOwnable = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
constexpr std::string_view kQueued = "java/util/concurrent/locks/AbstractQueuedSynchronizer";
constexpr int32_t kInCondition = 2;  // A bit of a node's status.

bool IsA(JavaThread& thread, Object* object, std::string_view name) {
  const Class* type = FindLoadedClass(thread, *thread.universe().boot_loader, name);
  return object != nullptr && type != nullptr && thread.ClassOf(object).IsSubtypeOf(*type);
}

Object* Blocker(JavaThread& thread) {
  Object* self = ThreadObject(thread);
  return self == nullptr ? nullptr : GetField<Object*>(thread, self, "parkBlocker");
}

Object* FindOwnNode(JavaThread& thread, Object* queue, std::string_view start,
                    std::string_view link) {
  Object* node = GetField<Object*>(thread, queue, start);
  while (node != nullptr && GetField<Object*>(thread, node, "waiter") != ThreadObject(thread)) {
    node = GetField<Object*>(thread, node, link);
  }
  return node;
}

// Counts the locks that a thread holds, so that a termination can tell.
void SetOwner(JavaThread& thread, Object* lock, Object* owner) {
  uint32_t field = thread.fields().lock_owner;
  Object* self = ThreadObject(thread);
  thread.owned_locks += int{owner == self} - int{GetField<Object*>(thread, lock, field) == self};
  SetField<Object*>(thread, lock, field, owner);
}

}  // namespace

bool RefuseWaitForTasksLock(JavaThread& thread) {
  Object* lock = thread.in_host_call.load(std::memory_order_relaxed) ? Blocker(thread) : nullptr;
  if (!IsA(thread, lock, kQueued)) return false;
  Object* owner = GetField<Object*>(thread, lock, thread.fields().lock_owner);
  auto holds = [&](JavaThread& other) { return GetRoot(thread, other.object_root) == owner; };
  if (owner == nullptr || !WouldWaitForTask(thread, holds)) return false;
  LeaveLockQueue(thread);
  if (!thread.has_exception()) ThrowWouldWaitForTask(thread, "a lock");
  return true;
}

bool HasAbandonedWait(JavaThread& thread) { return Blocker(thread) != nullptr; }

void LeaveLockQueue(JavaThread& thread) {
  Local lock(thread, Blocker(thread));
  if (!lock) return;
  SetField<Object*>(thread, ThreadObject(thread), "parkBlocker", nullptr);
  if (IsA(thread, *lock, Cat(kQueued, "$ConditionObject"))) {
    if (Object* node = FindOwnNode(thread, *lock, "firstWaiter", "nextWaiter")) {
      uint32_t status = LibraryField(thread.ClassOf(node), "status").offset;
      std::atomic_ref(*node->At<int32_t>(status)).fetch_and(~kInCondition);
    }
    lock.set(GetField<Object*>(thread, *lock, "this$0"));  // A signal moves the node there.
  }
  if (!IsA(thread, *lock, kQueued)) return;
  Local node(thread, FindOwnNode(thread, *lock, "tail", "prev"));
  if (!node) return;
  Call(thread, LibraryMethod(thread, kQueued, "cancelAcquire", Cat("(L", kQueued, "$Node;ZZ)I")),
       lock, node, /*interrupted=*/false, /*interruptible=*/false);
}

NativeTable LockOwnerNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<SetOwner>(kOwnable, "setExclusiveOwnerThread", "(Ljava/lang/Thread;)V"),
  };
  return kEntries;
}

}  // namespace gangway
