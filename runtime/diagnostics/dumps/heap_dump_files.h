// Chooses and creates the file for a heap dump. A heap holds secrets, so a new file can be read
// only by its owner.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HEAP_DUMP_FILES_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HEAP_DUMP_FILES_H_

#include <string>

#include "absl/status/status.h"

namespace gangway {

class JavaThread;

// Makes the value of -XX:HeapDumpPath absolute, and checks that a dump could be written there.
absl::Status PrepareHeapDump(std::string& option);

// Replaces the file at `path`.
absl::Status DumpHeap(JavaThread& thread, const std::string& path);
// Writes a new file where -XX:HeapDumpPath says, and prints its name or the failure on standard
// error.
void DumpHeapAndAnnounce(JavaThread& thread);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DUMPS_HEAP_DUMP_FILES_H_
