// Prints a stack trace in which Java frames and native frames are interleaved.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_MIXED_TRACE_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_MIXED_TRACE_H_

#include <string>

#include "absl/functional/function_ref.h"

namespace gangway {

// Gives `print` a line for each Java and native frame of the calling OS thread,
// newest first, from a VM's stack on to the stack that entered it. It reads no
// object, so the thread need not be running in a VM.
void WalkMixedTrace(absl::FunctionRef<void(const std::string&)> print);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_MIXED_TRACE_H_
