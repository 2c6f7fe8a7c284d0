#include "runtime/jdk/threads/task_scopes.h"

#include <algorithm>

#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/service/service_thread.h"
#include "runtime/thread/stop/stop_boundary.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

size_t CountScopes(JavaThread& thread, Object* newest) {
  size_t count = 0;
  for (; newest != nullptr; newest = GetField(thread, newest, jdk::kStackableScopePrevious))
    ++count;
  return count;
}

// Scopes are opened and closed through this one method.
void SetNewestScope(JavaThread& thread, Object* scope) {
  Object* self = CurrentThreadObject(thread);
  if (thread.host.boundary != nullptr) {
    thread.host.boundary->NoteOpenScopes(
        std::min(CountScopes(thread, GetField(thread, self, jdk::kThreadNewestScope)),
                 CountScopes(thread, scope)));
  }
  SetField(thread, self, jdk::kThreadNewestScope, scope);
}

void InterruptAll(JavaThread& thread, Handle collection) {
  const Local threads(thread, Call(thread, jdk::kCollectionToArray, collection).reference);
  for (int32_t i = 0; threads && i < threads->length(); ++i) {
    const Local subtask(thread, GetElement(thread, *threads, i));
    Call(thread, jdk::kThreadInterrupt, subtask);
    if (thread.termination() != Termination::kNone) return;
    thread.TakeException();
  }
}

// There may be far more subtasks than the stopping thread has time for.
void InterruptSubtasksLater(JavaThread& thread, Object* scope) {
  Object* flock = GetField(thread, scope, jdk::kFlockScopeFlock);
  const gc::RootId root =
      AddRoot(thread, gc::RootKind::kStrong, GetField(thread, flock, jdk::kThreadFlockThreads));
  if (root == 0) return;
  thread.vm().Part<ServiceThread>().Post([root](JavaThread& service) {
    const Local subtasks(service, GetRoot(service, root));
    service.heap->roots().Remove(root);
    InterruptAll(service, subtasks);
  });
}

}  // namespace

// The list also has scopes for the bindings of scoped values. Those stay, since the library's own
// handlers close them.
void AbandonTaskScopes(JavaThread& thread, size_t kept) {
  const NoSafepointScope no_safepoint(thread);
  Object* newer = CurrentThreadObject(thread);
  jdk::FieldBinding<Object*> link = jdk::kThreadNewestScope;
  for (size_t open = CountScopes(thread, GetField(thread, newer, link)); open > kept; --open) {
    Object* scope = GetField(thread, newer, link);
    if (IsInstance(thread, scope, jdk::kFlockScope)) {
      SetField(thread, newer, link, GetField(thread, scope, jdk::kStackableScopePrevious));
      InterruptSubtasksLater(thread, scope);
    } else {
      newer = scope;
      link = jdk::kStackableScopePrevious;
    }
  }
}

NativeTable TaskScopeNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<SetNewestScope>(jdk::kThread, "setHeadStackableScope",
                           "(Ljdk/internal/vm/StackableScope;)V", jdk::kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
