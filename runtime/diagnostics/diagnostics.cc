#include "runtime/diagnostics/diagnostics.h"

#include <utility>

#include "base/check.h"
#include "base/mutex.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/diagnostics/crash/crash_report.h"
#include "runtime/diagnostics/dumps/heap_dump_files.h"
#include "runtime/diagnostics/output_files.h"
#include "runtime/diagnostics/reports/gc_history.h"
#include "runtime/diagnostics/reports/gc_report.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/hosting/program.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/thread/thread_object.h"

namespace gangway {
namespace {

constexpr std::string_view kReport = "the GC report";
constexpr std::string_view kTrace = "the GC trace";
constexpr size_t kMaxThreadNameBytes = 200;

// Empties the file now, so that a path that cannot be written is an error when the VM starts.
absl::Status PrepareReport(std::string& path, std::string_view what) {
  if (path.empty()) return absl::OkStatus();
  MakePathAbsolute(path);
  return WriteTextFile(path, what, "");
}

}  // namespace

absl::Status Diagnostics::Start(Vm& vm, Options& options) {
  SetCrashReporter([](const char* headline) { ReportCrash(headline); });
  DiagnosticOptions& wanted = options.diagnostics;
  absl::Status status = PrepareReport(wanted.report_path, kReport);
  status.Update(PrepareReport(wanted.trace_path, kTrace));
  if (wanted.dump_on_out_of_memory || !wanted.heap_dump_path.empty()) {
    status.Update(PrepareHeapDump(wanted.heap_dump_path));
  }
  options.heap.record_detail = !wanted.report_path.empty() || !wanted.trace_path.empty();
  if (status.ok() &&
      (options.heap.record_detail || wanted.dump_on_out_of_memory || !wanted.logs.empty())) {
    status = vm.Part<Diagnostics>().log().Open();
  }
  return status;
}

Diagnostics::Diagnostics(Vm& vm) : vm_(vm) {
  const Options& options = vm.options();
  if (!options.heap.record_detail) return;
  history_ = std::make_unique<GcHistory>();
  history_->collector = NameOf(options.heap.collector);
  history_->max_bytes = options.heap.max_bytes;
  history_->title = options.class_path.empty() ? "embedded VM" : options.class_path;
  for (const auto& [name, value] : options.properties) {
    if (name == kCommandProperty) history_->title = value;
  }
}

Diagnostics::~Diagnostics() { WriteReportsOrWarn(); }

void Diagnostics::WriteReportsOrWarn() {
  if (const absl::Status status = WriteReports(); !status.ok()) Warn(status);
}

int64_t Diagnostics::Uptime() const {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
}

void Diagnostics::Record(const gc::Event& event) {
  const ScopedLock lock(history_mutex_);
  if (history_ != nullptr) history_->Add(event);
}

void Diagnostics::Record(const gc::PhaseTime& phase) {
  const ScopedLock lock(history_mutex_);
  history_->Add(phase);
}

void Diagnostics::Record(gc::RegionMap map) {
  const ScopedLock lock(history_mutex_);
  history_->Add(std::move(map));
}

void Diagnostics::RecordLowMemory(size_t used_bytes, std::string text) {
  const ScopedLock lock(history_mutex_);
  if (history_ != nullptr) history_->low_memory.Add({Uptime(), used_bytes, std::move(text)});
}

absl::Status Diagnostics::WriteReports() {
  if (history_ == nullptr) return absl::OkStatus();
  const ScopedLock one_writer(files_mutex_);
  // The files are made from a copy, so that no pause waits for the formatting or the disk.
  ScopedLock lock(history_mutex_);
  GcHistory history = *history_;
  lock.Unlock();
  history.end_nanos = Uptime();

  const DiagnosticOptions& wanted = vm_.options().diagnostics;
  absl::Status status;
  if (!wanted.report_path.empty()) {
    const std::string data = ReportData(history);
    status = WriteTextFile(wanted.report_path, kReport, ReportPage({&data, 1}));
  }
  if (!wanted.trace_path.empty()) {
    status.Update(WriteTextFile(wanted.trace_path, kTrace, TraceEvents(history)));
  }
  return status;
}

void Diagnostics::OnHeapExhausted(JavaThread& thread, size_t bytes) {
  Object* object = ThreadObject(thread);
  const std::string name =
      object == nullptr ? "" : ToUtf8(thread, GetField(thread, object, jdk::kThreadName));
  RecordLowMemory(vm_.heap().Usage().used,
                  Cat("OutOfMemoryError in thread \"", name.substr(0, kMaxThreadNameBytes),
                      "\", which asked for ", bytes, " bytes"));
  if (!vm_.options().diagnostics.dump_on_out_of_memory) return;
  if (!dump_has_begun_.exchange(true)) {
    DumpHeapAndAnnounce(thread);
    dump_has_ended_ = true;
    dump_has_ended_.notify_all();
  } else if (!dump_has_ended_) {
    // This thread's handler might let go of the very objects that the dump is meant to show.
    const BlockingRegion region(thread);
    dump_has_ended_.wait(false);
  }
}

}  // namespace gangway
