// Acts on a VM's DiagnosticOptions. The part exists only if one of them is set.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "base/mutex.h"
#include "gc/events.h"
#include "gc/recording.h"
#include "runtime/vm/vm.h"

namespace gangway {

struct GcHistory;

class Diagnostics : public VmPart {
 public:
  static constexpr PartId kId = PartId::kDiagnostics;

  // Before the heap is made. Refuses a path that cannot be written.
  static absl::Status Start(Vm& vm, Options& options);

  explicit Diagnostics(Vm& vm);
  // Writes the reports, as a VM's end should.
  ~Diagnostics() override;

  // These are for any thread, even in a pause.
  void Record(const gc::Event& event);
  void Record(const gc::PhaseTime& phase);
  void Record(gc::RegionMap map);
  void RecordLowMemory(size_t used_bytes, std::string text);
  // Writes the report and the trace, as far as the run has come.
  absl::Status WriteReports();
  // The same, where only standard error can be told of a failure.
  void WriteReportsOrTell();

  // Before an OutOfMemoryError of the heap. It may reach a safepoint.
  void OnHeapExhausted(JavaThread& thread, size_t bytes);

 private:
  int64_t Uptime() const;

  Vm& vm_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::atomic<bool> dumped_{false};
  Mutex files_mutex_{LockRank::kReportFiles};
  Mutex history_mutex_{LockRank::kGcHistory};
  std::unique_ptr<GcHistory> history_;  // Null unless a report or a trace is wanted.
};

// Replaces the file, which only its owner may read if it is new.
absl::Status DumpHeap(JavaThread& thread, const std::string& path);
// To a new file where -XX:HeapDumpPath says, with a word of it on standard error.
void DumpHeapAndTell(JavaThread& thread);

// `what` names the file for the error's message.
absl::Status WriteTextFile(const std::string& path, std::string_view what, std::string_view text);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_DIAGNOSTICS_H_
