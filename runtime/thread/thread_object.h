// The fields of a java.lang.Thread that waits read and write: its status, its interrupt flag and
// its link to the JavaThread. Nothing here reaches a safepoint. Making and ending the object takes
// the library's Java, and is in runtime/jdk/threads/lifecycle.h.
#ifndef GANGWAY_RUNTIME_THREAD_THREAD_OBJECT_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_OBJECT_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// The values are those of JVMTI's thread states, which the library decodes.
enum class ThreadStatus : int32_t {
  kNew = 0,
  kTerminated = 0x2,
  kRunnable = 0x5,
  kSleeping = 0xe1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1a1,
  kParked = 0x291,
  kTimedParked = 0x2a1,
  kBlocked = 0x401,
};

// Null for a thread that has none yet.
Object* ThreadObject(JavaThread& thread);

// What Thread.currentThread gives: the virtual thread that it is carrying, or else its own.
Object* CurrentThreadObject(JavaThread& thread);

// These two take the java.lang.Thread of a platform thread. The second does nothing for null.
ThreadStatus GetThreadStatus(JavaThread& thread, Object* object);
void SetThreadStatus(JavaThread& thread, Object* object, ThreadStatus status);

// Shows a status for the length of a wait.
class StatusScope {
 public:
  StatusScope(JavaThread& thread, ThreadStatus status);
  StatusScope(const StatusScope&) = delete;
  StatusScope& operator=(const StatusScope&) = delete;
  ~StatusScope();

 private:
  JavaThread& thread_;
};

// Makes `object` the java.lang.Thread of `target`, and so alive; and undoes that.
void BindThreadObject(JavaThread& thread, JavaThread& target, Object* object);
void UnbindThreadObject(JavaThread& thread, Object* object, ThreadStatus status);

// Runs `action` on the JavaThread behind `object`, if that is alive. The action must not reach a
// safepoint.
void WithJavaThread(JavaThread& thread, Object* object,
                    absl::FunctionRef<void(JavaThread&)> action);

// Reads, and optionally clears, the current thread's interrupt flag.
bool IsInterrupted(JavaThread& thread, bool clear);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_OBJECT_H_
