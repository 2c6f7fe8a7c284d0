#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_REPORT_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_REPORT_H_

#include <string_view>

#include "gc/events.h"

namespace gangway {

class Vm;

// Prints `headline`, the calling thread's mixed trace and the last GC events on
// standard error, and aborts.
[[noreturn]] void ReportCrash(std::string_view headline);

// For any thread, even in a pause.
void RememberForCrashReport(const Vm& vm, const gc::Event& event);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_CRASH_REPORT_H_
