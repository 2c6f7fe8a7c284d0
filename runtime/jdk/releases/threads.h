// Where the library keeps the settings of a platform thread. In 17 they are fields of the
// java.lang.Thread. In 25 they are in an object of their own, which a virtual thread does without.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_THREADS_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_THREADS_H_

#include <cstdint>

#include "runtime/object/handle.h"

namespace gangway {

struct ThreadSettings {
  Object* target;  // The Runnable that it runs, or null.
  int64_t stack_bytes;
  int32_t priority;
  bool is_daemon;
};

// Takes the java.lang.Thread of a platform thread. It reaches no safepoint.
ThreadSettings SettingsOfThread(JavaThread& thread, Object* object);

// Runs the constructor of the calling thread's own java.lang.Thread, which it has just allocated.
[[nodiscard]] bool ConstructOwnThread(JavaThread& thread, Handle group, Handle name, bool daemon);
// Makes that thread a member of its group. A library that asks the VM for the members needs
// nothing.
void JoinThreadGroup(JavaThread& thread, Handle group);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_THREADS_H_
