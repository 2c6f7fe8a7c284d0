#include "runtime/diagnostics/dumps/heap_dump_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/os/write_signals.h"
#include "base/text.h"
#include "runtime/diagnostics/dumps/dumps.h"
#include "runtime/diagnostics/output_files.h"
#include "runtime/options/options.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kHeapDump = "a heap dump";

// The option may name the file, or a folder in which it gets HotSpot's name for it.
std::string HeapDumpFile(const std::string& option) {
  struct stat status = {};
  if (!option.empty() && (stat(option.c_str(), &status) != 0 || !S_ISDIR(status.st_mode))) {
    return option;
  }
  return Cat(option, option.empty() || option.ends_with('/') ? "" : "/", "java_pid", getpid(),
             ".hprof");
}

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

}  // namespace

absl::Status PrepareHeapDump(std::string& option) {
  MakePathAbsolute(option);
  const std::string file = HeapDumpFile(option);
  const std::string folder = file.substr(0, file.rfind('/') + 1);
  return access(folder.c_str(), W_OK | X_OK) == 0 ? absl::OkStatus() : CannotWrite(kHeapDump, file);
}

absl::Status DumpHeap(JavaThread& thread, const std::string& path) {
  return DumpHeapTo(thread, CreatePrivately(path, O_TRUNC), path);
}

void DumpHeapAndAnnounce(JavaThread& thread) {
  const std::string first_choice = HeapDumpFile(thread.vm().options().diagnostics.heap_dump_path);
  std::string path = first_choice;
  int descriptor = CreatePrivately(path, O_EXCL);
  for (int number = 1; descriptor < 0 && errno == EEXIST; ++number) {
    path = Cat(first_choice, '.', number);
    descriptor = CreatePrivately(path, O_EXCL);
  }
  if (const absl::Status status = DumpHeapTo(thread, descriptor, path); !status.ok())
    return Warn(status);
  const WriteSignalGuard guard;
  std::fprintf(stderr, "Heap dump file created: %s\n", path.c_str());
}

}  // namespace gangway
