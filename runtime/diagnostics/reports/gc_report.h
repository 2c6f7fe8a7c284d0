// Renders a GcHistory in two forms: an HTML page, and a trace for Perfetto. The page holds each
// run's data as JSON, and its script, page/report.js, does the drawing.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_REPORT_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_REPORT_H_

#include <span>
#include <string>
#include <string_view>

namespace gangway {

struct GcHistory;

// One run's data, as the page takes it.
std::string ReportData(const GcHistory& history);
// A self-contained page that shows the runs side by side.
std::string ReportPage(std::span<const std::string> runs);
// The data of a page's first run; empty if the text is no such page.
std::string_view DataOfReportPage(std::string_view page);

// In the Trace Event format.
std::string TraceEvents(const GcHistory& history);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_REPORTS_GC_REPORT_H_
