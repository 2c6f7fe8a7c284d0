// One output of -Xlog: a standard stream, or a file that is rotated as it fills.
#ifndef GANGWAY_RUNTIME_DIAGNOSTICS_LOG_FILE_H_
#define GANGWAY_RUNTIME_DIAGNOSTICS_LOG_FILE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "runtime/options/log_options.h"

namespace gangway {

class LogFile {
 public:
  explicit LogFile(const LogOutput& output) : output_(output) {}
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  // An earlier log of the same name becomes one of the rotated files, if any are kept.
  absl::Status Open();

  bool Takes(std::string_view tags) const { return output_.Takes(tags); }
  // Any thread may call it, even in a pause, since it takes no lock. What cannot be written is
  // dropped.
  void Write(std::string_view line);

 private:
  bool CanRotate() const;
  std::string NameOfArchive(uint32_t index) const;
  uint32_t OldestArchive() const;
  // Renames the file to the next of PATH.0, PATH.1 and so on.
  bool Archive();
  void Rotate();

  const LogOutput& output_;
  // Absolute, with %p and %t filled in. Empty for a standard stream.
  std::string path_;
  // Rotation puts a new file behind the same number, so that writers need not know of it.
  int descriptor_ = -1;
  std::atomic<size_t> written_bytes_{0};
  // Only the thread whose line fills the file rotates it, and no other can until that one has reset
  // `written_bytes_`.
  uint32_t next_archive_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_DIAGNOSTICS_LOG_FILE_H_
