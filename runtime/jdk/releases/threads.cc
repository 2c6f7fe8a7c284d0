#include "runtime/jdk/releases/threads.h"

#include "runtime/jdk/bindings/access.h"
#include "runtime/thread/thread_object.h"

namespace gangway {
namespace {

bool IsIn25(const JavaThread& thread) { return jdk::ReleaseOf(thread) == jdk::Release::k25; }

}  // namespace

ThreadSettings SettingsOfThread(JavaThread& thread, Object* object) {
  if (!IsIn25(thread)) {
    return {GetField(thread, object, jdk::kThreadTarget),
            GetField(thread, object, jdk::kThreadStackSize),
            GetField(thread, object, jdk::kThreadPriority),
            GetField(thread, object, jdk::kThreadDaemon)};
  }
  Object* fields = GetField(thread, object, jdk::kThreadHolder);
  return {GetField(thread, fields, jdk::kThreadFieldsTarget),
          GetField(thread, fields, jdk::kThreadFieldsStackSize),
          GetField(thread, fields, jdk::kThreadFieldsPriority),
          GetField(thread, fields, jdk::kThreadFieldsDaemon)};
}

bool ConstructOwnThread(JavaThread& thread, Handle group, Handle name, bool daemon) {
  constexpr int32_t kNormalPriority = 5;
  const Local object(thread, ThreadObject(thread));
  // In 17 the constructor copies the priority from the current thread, which is this one.
  if (!IsIn25(thread)) SetField(thread, *object, jdk::kThreadPriority, kNormalPriority);
  Call(thread, jdk::kNewThreadInGroup, object, group, name);
  if (thread.has_exception()) return false;
  if (IsIn25(thread)) {
    SetField(thread, GetField(thread, *object, jdk::kThreadHolder), jdk::kThreadFieldsDaemon,
             daemon);
  } else {
    SetField(thread, *object, jdk::kThreadDaemon, daemon);
  }
  return true;
}

void JoinThreadGroup(JavaThread& thread, Handle group) {
  if (IsIn25(thread)) return;
  const Local object(thread, ThreadObject(thread));
  Call(thread, jdk::kThreadGroupAdd, group, object);
}

}  // namespace gangway
