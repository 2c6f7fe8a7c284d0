#include "tools/report/compare_collectors.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <vector>

#include "base/text.h"
#include "runtime/diagnostics/output_files.h"
#include "runtime/diagnostics/reports/gc_report.h"

namespace gangway {
namespace {

constexpr int kExitCodeOfSignals = 128;

// Keeps the runs from overwriting each other's file: gc.log becomes gc-ZGC.log.
void AddToFileName(std::string& path, std::string_view collector) {
  if (path.empty() || path.starts_with("/dev/")) return;
  const size_t dot = path.find('.', path.rfind('/') + 2);
  path.insert(dot == std::string::npos ? path.size() : dot, Cat('-', collector));
}

std::string DataOfReport(const std::string& path) {
  std::string page;
  std::getline(std::ifstream(path), page, '\0');
  return std::string(DataOfReportPage(page));
}

}  // namespace

absl::StatusOr<int> CompareCollectors(const std::string& path, const Options& options,
                                      const std::function<int(const Options&)>& run) {
  std::vector<std::string> runs;
  int first_failure = 0;
  for (const gc::Collector collector :
       {gc::Collector::kG1, gc::Collector::kShenandoah, gc::Collector::kZ}) {
    if (absl::Status status = WriteTextFile(path, "the comparison", ""); !status.ok())
      return status;
    Options own = options;
    own.heap.collector = collector;
    own.diagnostics.report_path = path;
    AddToFileName(own.diagnostics.trace_path, NameOf(collector));
    for (LogOutput& log : own.diagnostics.logs) AddToFileName(log.path, NameOf(collector));
    std::fputs(Cat("Running under ", NameOf(collector), "\n").c_str(), stderr);

    const pid_t child = fork();
    if (child == 0) _exit(run(own));
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
      return absl::UnavailableError(Cat("Could not run the program: ", std::strerror(errno)));
    }
    if (first_failure == 0) {
      first_failure =
          WIFEXITED(status) ? WEXITSTATUS(status) : kExitCodeOfSignals + WTERMSIG(status);
    }
    if (std::string data = DataOfReport(path); !data.empty()) runs.push_back(std::move(data));
  }
  if (runs.empty()) return absl::AbortedError("No run got far enough to report");
  if (absl::Status status = WriteTextFile(path, "the comparison", ReportPage(runs)); !status.ok()) {
    return status;
  }
  return first_failure;
}

}  // namespace gangway
