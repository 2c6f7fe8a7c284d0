#include "runtime/diagnostics/log_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <utility>

#include "base/os/write_signals.h"
#include "base/text.h"
#include "runtime/diagnostics/output_files.h"

namespace gangway {
namespace {

std::string LocalTimeForFileName() {
  const time_t now = std::time(nullptr);
  tm parts = {};
  localtime_r(&now, &parts);
  std::array<char, 32> text = {};
  (void)std::strftime(text.data(), text.size(), "%Y-%m-%d_%H-%M-%S", &parts);
  return text.data();
}

std::string FillIn(std::string path) {
  if (const size_t at = path.find("%p"); at != std::string::npos)
    path.replace(at, 2, Cat(getpid()));
  if (const size_t at = path.find("%t"); at != std::string::npos)
    path.replace(at, 2, LocalTimeForFileName());
  return path;
}

int CreateFile(const std::string& path) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
}

}  // namespace

LogFile::~LogFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::Status LogFile::Open() {
  if (output_.kind != LogOutput::Kind::kFile) {
    const bool is_stdout = output_.kind == LogOutput::Kind::kStdout;
    descriptor_ = fcntl(is_stdout ? STDOUT_FILENO : STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    return descriptor_ >= 0 ? absl::OkStatus()
                            : CannotWrite("the log", is_stdout ? "stdout" : "stderr");
  }
  path_ = FillIn(output_.path);
  MakePathAbsolute(path_);
  if (output_.file_count != 0) next_archive_ = OldestArchive();
  // If the earlier log cannot be moved away, it is emptied, as it is where none are kept.
  if (CanRotate()) Archive();
  descriptor_ = CreateFile(path_);
  return descriptor_ >= 0 ? absl::OkStatus() : CannotWrite("the log", path_);
}

void LogFile::Write(std::string_view line) {
  const WriteSignalGuard guard;
  if (write(descriptor_, line.data(), line.size()) < 0) return;
  const size_t before = written_bytes_.fetch_add(line.size());
  if (before >= output_.file_bytes || before + line.size() < output_.file_bytes) return;
  Rotate();
  written_bytes_ = 0;
}

// A device, a pipe or a link, such as /dev/stdout, must keep its name.
bool LogFile::CanRotate() const {
  struct stat status = {};
  return output_.file_count != 0 && lstat(path_.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

// All the numbers have the same width, so that the names sort.
std::string LogFile::NameOfArchive(uint32_t index) const {
  const std::string number = Cat(index);
  return Cat(path_, '.', std::string(Cat(output_.file_count - 1).size() - number.size(), '0'),
             number);
}

// One that does not exist yet counts as the oldest.
uint32_t LogFile::OldestArchive() const {
  std::pair<std::pair<int64_t, int64_t>, uint32_t> oldest = {{INT64_MAX, 0}, 0};
  for (uint32_t index = 0; index < output_.file_count; ++index) {
    struct stat status = {};
    if (stat(NameOfArchive(index).c_str(), &status) != 0) return index;
    oldest = std::min(oldest, {{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, index});
  }
  return oldest.second;
}

bool LogFile::Archive() {
  if (std::rename(path_.c_str(), NameOfArchive(next_archive_).c_str()) != 0) return false;
  next_archive_ = (next_archive_ + 1) % output_.file_count;
  return true;
}

// If a step fails, the lines go on into the file that is open.
void LogFile::Rotate() {
  if (!CanRotate() || !Archive()) return;
  const int fresh = CreateFile(path_);
  if (fresh < 0) return;
  dup3(fresh, descriptor_, O_CLOEXEC);
  close(fresh);
}

}  // namespace gangway
