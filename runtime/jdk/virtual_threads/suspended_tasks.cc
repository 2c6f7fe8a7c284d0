#include "runtime/jdk/virtual_threads/suspended_tasks.h"

#include <algorithm>

#include "runtime/jdk/threads/lock_waits.h"
#include "runtime/object/fields.h"
#include "runtime/thread/continuation/stack_chunk.h"
#include "runtime/thread/sync/virtual_monitors.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_object.h"

namespace gangway {

// A task has a list of its monitors but not of its locks, so it is told when one of those is
// wanted.
bool NoteVirtualWait(JavaThread& thread, Object* chunk) {
  const NoSafepointScope no_safepoint(thread);
  if (StackChunk(thread, chunk).wait() != StackChunk::Wait::kNone) return true;
  if (!WaitsForLock(thread)) return false;
  if (Object* owner = OwnerOfAwaitedLock(thread)) {
    WithJavaThread(thread, owner, [](JavaThread& holder) {
      if (holder.host.task != nullptr) holder.host.task->owns_wanted_lock = true;
    });
  }
  return true;
}

bool HoldsUpVirtualThread(JavaThread& thread, JavaThread& task) {
  const NoSafepointScope no_safepoint(thread);
  if (task.host.task->owns_wanted_lock || IsAheadOfVirtualThread(thread, task)) return true;
  task.OnResume();  // Its locks may hold the addresses of objects that have moved.
  const Object* released = GetRoot(thread, task.waits.monitor_root);
  return std::ranges::any_of(task.locks, [&](const HeldLock& held) {
    return held.object != nullptr && held.object != released &&
           MayVirtualThreadBeEntering(thread, held.object);
  });
}

}  // namespace gangway
