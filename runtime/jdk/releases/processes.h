// What differs between the releases about subprocesses.
#ifndef GANGWAY_RUNTIME_JDK_RELEASES_PROCESSES_H_
#define GANGWAY_RUNTIME_JDK_RELEASES_PROCESSES_H_

#include <cstdint>
#include <string>

#include "runtime/thread/java_thread.h"

namespace gangway {

// HotSpot's message for a program that could not be started. Build tools look for the number in it.
std::string DescribeFailedStart(const JavaThread& thread, int64_t negated_errno);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_RELEASES_PROCESSES_H_
