#include "runtime/jdk/virtual_threads/states.h"

#include <atomic>

#include "runtime/jdk/bindings/access.h"

namespace gangway {

void NoteBlocking(JavaThread& thread) {
  SetField(thread, thread.virtual_thread, jdk::kVirtualThreadState,
           GetStatic(thread, jdk::kVirtualThreadBlocking));
}

void NoteWaiting(JavaThread& thread, int64_t millis) {
  Object* self = thread.virtual_thread;
  SetField(thread, self, jdk::kVirtualThreadIsNotified, false);
  SetField(thread, self, jdk::kVirtualThreadTimeout, millis);
  SetField(thread, self, jdk::kVirtualThreadState,
           GetStatic(thread,
                     millis == 0 ? jdk::kVirtualThreadWaiting : jdk::kVirtualThreadTimedWaiting));
}

// A thread that is still unmounting sets its state and then reads the flag. This does the reverse,
// so at least one of the two sees the other, and makes the thread blocked.
void NoteNotified(JavaThread& thread, Object* virtual_thread) {
  std::atomic_ref(*virtual_thread->At<bool>(OffsetOf(thread, jdk::kVirtualThreadIsNotified)))
      .store(true);
  const std::atomic_ref state(
      *virtual_thread->At<int32_t>(OffsetOf(thread, jdk::kVirtualThreadState)));
  int32_t before = state.load();
  if (before == GetStatic(thread, jdk::kVirtualThreadInWait) ||
      before == GetStatic(thread, jdk::kVirtualThreadInTimedWait))
    state.compare_exchange_strong(before, GetStatic(thread, jdk::kVirtualThreadBlocked));
}

}  // namespace gangway
