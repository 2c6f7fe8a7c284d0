#include "runtime/diagnostics/diagnostics.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/check.h"
#include "base/mutex.h"
#include "base/os/write_signals.h"
#include "base/status.h"
#include "base/text.h"
#include "gc/heap.h"
#include "runtime/diagnostics/crash_report.h"
#include "runtime/diagnostics/dumps.h"
#include "runtime/diagnostics/gc_history.h"
#include "runtime/diagnostics/gc_report.h"
#include "runtime/jdk/by_name.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"

namespace gangway {
namespace {

constexpr std::string_view kReport = "the GC report";
constexpr std::string_view kTrace = "the GC trace";
constexpr std::string_view kHeapDump = "a heap dump";
constexpr size_t kMaxThreadNameBytes = 200;

absl::Status CannotWrite(std::string_view what, const std::string& path) {
  return InvalidArgumentError(
      Cat("cannot write ", what, " to '", path, "': ", std::strerror(errno),
          ". Name a file in a folder that exists, is writable and has room."));
}

// The host may change its working directory while the VM runs.
void MakeAbsolute(std::string& path) {
  if (path.starts_with('/')) return;
  const std::unique_ptr<char, decltype(&std::free)> folder(getcwd(nullptr, 0), std::free);
  if (folder != nullptr) path = Cat(folder.get(), '/', path);
}

absl::Status PrepareReport(std::string& path, std::string_view what) {
  if (path.empty()) return absl::OkStatus();
  MakeAbsolute(path);
  return WriteTextFile(path, what, "");
}

std::string HeapDumpFile(const std::string& option) {
  struct stat status = {};
  if (!option.empty() && (stat(option.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))) {
    return option;
  }
  return Cat(option, option.empty() || option.ends_with('/') ? "" : "/", "java_pid", getpid(),
             ".hprof");
}

absl::Status PrepareHeapDump(std::string& option) {
  MakeAbsolute(option);
  const std::string file = HeapDumpFile(option);
  const std::string folder = file.substr(0, file.rfind('/') + 1);
  return access(folder.c_str(), W_OK | X_OK) == 0 ? absl::OkStatus() : CannotWrite(kHeapDump, file);
}

// A heap holds secrets.
int CreatePrivately(const std::string& path, int flags) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, S_IRUSR | S_IWUSR);
}

// Takes the descriptor, which is negative if opening failed.
absl::Status DumpHeapTo(JavaThread& thread, int descriptor, const std::string& path) {
  std::FILE* file = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
  if (file == nullptr) return CannotWrite(kHeapDump, path);
  const WriteSignalGuard guard;
  absl::Status status =
      WriteHeapDump(thread, file) ? absl::OkStatus() : CannotWrite(kHeapDump, path);
  if (std::fclose(file) != 0) status.Update(CannotWrite(kHeapDump, path));
  return status;
}

void Tell(const absl::Status& failure) {
  const WriteSignalGuard guard;
  std::fprintf(stderr, "gangway: %s\n", std::string(failure.message()).c_str());
}

}  // namespace

absl::Status WriteTextFile(const std::string& path, std::string_view what, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return CannotWrite(what, path);
  const WriteSignalGuard guard;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && written ? absl::OkStatus() : CannotWrite(what, path);
}

absl::Status DumpHeap(JavaThread& thread, const std::string& path) {
  return DumpHeapTo(thread, CreatePrivately(path, O_TRUNC), path);
}

void DumpHeapAndTell(JavaThread& thread) {
  const std::string first_choice = HeapDumpFile(thread.vm().options().diagnostics.heap_dump_path);
  std::string path = first_choice;
  int descriptor = CreatePrivately(path, O_EXCL);
  for (int number = 1; descriptor < 0 && errno == EEXIST; ++number) {
    path = Cat(first_choice, '.', number);
    descriptor = CreatePrivately(path, O_EXCL);
  }
  if (const absl::Status status = DumpHeapTo(thread, descriptor, path); !status.ok())
    return Tell(status);
  const WriteSignalGuard guard;
  std::fprintf(stderr, "Heap dump file created: %s\n", path.c_str());
}

absl::Status Diagnostics::Start(Vm& vm, Options& options) {
  SetCrashReporter([](const char* headline) { ReportCrash(headline); });
  DiagnosticOptions& wanted = options.diagnostics;
  absl::Status status = PrepareReport(wanted.report_path, kReport);
  status.Update(PrepareReport(wanted.trace_path, kTrace));
  if (wanted.dump_on_out_of_memory || !wanted.heap_dump_path.empty()) {
    status.Update(PrepareHeapDump(wanted.heap_dump_path));
  }
  options.heap.record_detail = !wanted.report_path.empty() || !wanted.trace_path.empty();
  if (status.ok() && (options.heap.record_detail || wanted.dump_on_out_of_memory)) {
    vm.Part<Diagnostics>();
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
    if (name == "sun.java.command") history_->title = value;
  }
}

Diagnostics::~Diagnostics() { WriteReportsOrTell(); }

void Diagnostics::WriteReportsOrTell() {
  if (const absl::Status status = WriteReports(); !status.ok()) Tell(status);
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
  // From a copy, so that no pause waits for the formatting or the disk.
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
      object == nullptr ? "" : ToUtf8(thread, GetField<Object*>(thread, object, "name"));
  RecordLowMemory(vm_.heap().Usage().used,
                  Cat("OutOfMemoryError in thread \"", name.substr(0, kMaxThreadNameBytes),
                      "\", which asked for ", bytes, " bytes"));
  if (vm_.options().diagnostics.dump_on_out_of_memory && !dumped_.exchange(true)) {
    DumpHeapAndTell(thread);
  }
}

}  // namespace gangway
