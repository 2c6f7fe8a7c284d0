// Waits for dead objects' native memory to be freed, when a VM is near its limit.
//
// A collection does not free that memory. It only hands the object's cleaner to one of the
// library's daemons: a direct buffer's to the reference handler, and a zlib stream's on from there
// to the common cleaner.
#ifndef GANGWAY_RUNTIME_JDK_THREADS_CLEANERS_H_
#define GANGWAY_RUNTIME_JDK_THREADS_CLEANERS_H_

#include "absl/functional/function_ref.h"

namespace gangway {

class JavaThread;

// Waits until `enough` holds, or until those two daemons have nothing left to do.
// It also gives up when they are stuck, or the thread is terminated. It may reach a safepoint, but
// throws nothing and suspends no task.
void AwaitCleaners(JavaThread& thread, absl::FunctionRef<bool()> enough);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_THREADS_CLEANERS_H_
