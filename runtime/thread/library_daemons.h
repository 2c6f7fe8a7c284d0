// The class library's reference handler, finalizer and common cleaner do nothing until the
// collector has cleared a reference. Until then, and again when long idle, each is dormant: a
// java.lang.Thread with no thread behind it. Their loops keep no state, so one that waits for work
// can be terminated, and later run afresh.
#ifndef GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_
#define GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_

#include "runtime/object/handle.h"

namespace gangway {

bool IsLibraryDaemon(JavaThread& thread, Object* object);
// For Thread.start. False if the daemons are awake, so that it must be launched now.
bool LeaveDormant(JavaThread& thread, Object* daemon);
// Any thread may call it at any time.
void WakeLibraryDaemons(Vm& vm);
// All that a daemon's thread does. False if it ended for good, and did not go dormant.
bool RunLibraryDaemon(JavaThread& thread, Handle daemon);

// The natives of java.lang.ref.Reference. Whoever sees the first true waits for the handler.
bool IsHandlerAboutToWork(JavaThread& thread);
void AwaitPendingReferences(JavaThread& handler);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_LIBRARY_DAEMONS_H_
