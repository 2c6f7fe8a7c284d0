// What the process prints before it aborts, after a failed check or a fault.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_CRASH_REPORT_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_CRASH_REPORT_H_

#include <string_view>

#include "gc/events.h"

namespace gangway {

class Vm;

// Prints `headline`, the calling thread's mixed trace and the last GC events on
// standard error, and aborts.
[[noreturn]] void ReportCrash(std::string_view headline);

// Keeps the event among the last few. Any thread may call it, even in a pause.
void RememberForCrashReport(const Vm& vm, const gc::Event& event);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_CRASH_REPORT_H_
