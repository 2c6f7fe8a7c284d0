// Carries out a VM's DiagnosticOptions. It keeps the log, records the collector's events for the GC
// report and the trace, writes those files, and dumps the heap when it first runs out. A VM has
// this part only if it was asked for one of these.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "base/mutex.h"
#include "gc/events.h"
#include "gc/recording.h"
#include "runtime/diagnostics/vm_log.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct GcHistory;

class Diagnostics : public VmPart {
 public:
  static constexpr PartId kId = PartId::kDiagnostics;

  // Checks the paths in the options, and makes the part if it is needed. Call it before the heap is
  // made, since it decides whether the heap records detail.
  static absl::Status Start(Vm& vm, Options& options);

  explicit Diagnostics(Vm& vm);
  // Writes the reports a last time.
  ~Diagnostics() override;

  VmLog& log() { return log_; }

  // Any thread may call these four, even in a pause.
  void Record(const gc::Event& event);
  void Record(const gc::PhaseTime& phase);
  void Record(gc::RegionMap map);
  void RecordLowMemory(size_t used_bytes, std::string text);
  // Writes the report and the trace, as far as the run has come.
  absl::Status WriteReports();
  // As WriteReports, but it prints a failure on standard error.
  void WriteReportsOrWarn();

  // Called before the OutOfMemoryError of a full heap. It may reach a safepoint.
  void OnHeapExhausted(JavaThread& thread, size_t bytes);

 private:
  int64_t Uptime() const;

  Vm& vm_;
  VmLog log_{vm_};
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> dump_has_begun_{false};
  std::atomic<bool> dump_has_ended_{false};
  // Lets only one thread at a time write the files.
  Mutex files_mutex_{LockRank::kReportFiles};
  Mutex history_mutex_{LockRank::kGcHistory};
  // Null unless a report or a trace is wanted.
  std::unique_ptr<GcHistory> history_ ABSL_PT_GUARDED_BY(history_mutex_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_
