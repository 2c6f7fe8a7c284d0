// The class library's reference handler, finalizer and common cleaner do nothing until the
// collector has cleared a reference. Until then each is dormant: a java.lang.Thread with no thread
// behind it. Once launched, it lives as long as the VM. When it has long been idle, its stack is
// suspended and its OS thread leaves; whoever wakes it starts another.
#ifndef GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_
#define GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_

#include "runtime/object/handle.h"

namespace gangway {

bool IsLibraryDaemon(JavaThread& thread, Object* object);
// For Thread.start. False if the daemons are awake, so that it must be launched now.
bool LeaveDormant(JavaThread& thread, Object* daemon);
// Any thread may call it at any time.
void WakeLibraryDaemons(Vm& vm);
// All that a daemon's thread does, until the VM ends.
void RunLibraryDaemon(JavaThread& thread, Handle daemon);
// Whether a daemon that is about to wait until `deadline` is waiting for work, and for no more.
bool IsWaitingForWork(const JavaThread& daemon, Deadline deadline);

// The natives of java.lang.ref.Reference. Whoever sees the first true waits for the handler.
bool IsHandlerAboutToWork(JavaThread& thread);
void AwaitPendingReferences(JavaThread& handler);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_
