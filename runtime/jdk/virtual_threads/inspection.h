// Looks at the stack of another virtual thread, for stack traces and dumps. The caller has stopped
// the world, and nothing here reaches a safepoint.
#ifndef GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_INSPECTION_H_
#define GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_INSPECTION_H_

#include "runtime/thread/java_thread.h"
#include "runtime/thread/thread_object.h"
#include "runtime/vm/engine.h"

namespace gangway {

// Its stack chunk (runtime/thread/continuation/stack_chunk.h), or null if it is not suspended.
Object* ChunkOfVirtualThread(JavaThread& self, Object* virtual_thread);
// The thread whose stack holds its frames, or null.
JavaThread* CarrierOfVirtualThread(JavaThread& self, Object* virtual_thread);

// These two only read its state, and so need no stop. The second is for one that is not mounted.
bool IsVirtualThreadAlive(JavaThread& self, Object* virtual_thread);
ThreadStatus StatusOfUnmounted(JavaThread& self, Object* virtual_thread);

// As Engine::WalkFrames. A thread that has not begun, or has ended, has none.
void WalkVirtualThread(JavaThread& self, Object* virtual_thread, Engine::FrameVisitor visit);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_VIRTUAL_THREADS_INSPECTION_H_
