#include "runtime/check.h"

#include "runtime/diagnostics/crash_report.h"
#include "runtime/text.h"

namespace gangway {

void CheckFailed(const char* condition, const char* file, int line) {
  ReportCrash(Cat("internal check failed at ", file, ':', line, ": ", condition));
}

}  // namespace gangway
