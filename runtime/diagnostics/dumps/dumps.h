// Ways to look inside a running VM. Each stops the world and allocates nothing in the heap, so it
// works when that is full. `self` is the calling thread, which is running. Text is standard UTF-8.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_DUMPS_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_DUMPS_H_

#include <cstdio>
#include <string>

namespace gangway {

class JavaThread;

// Every thread with its frames and locks, and any deadlock, in the form of jstack. Unmounted
// virtual threads follow, grouped by their stacks.
std::string ThreadDump(JavaThread& self);

// These two collect first, and so show what is alive.

// The instances and bytes of each class, in the form of jmap -histo.
std::string ClassHistogram(JavaThread& self);
// Writes the heap in HPROF to a seekable file. False, with errno set, if writing failed.
[[nodiscard]] bool WriteHeapDump(JavaThread& self, std::FILE* file);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_DUMPS_H_
