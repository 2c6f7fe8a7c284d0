// An open jar, or the system's source of random numbers. All the VMs of a process that open the
// same file share one descriptor, which is closed with the last of them. It is thread-safe.
#ifndef GANGWAY_RUNTIME_SANDBOX_SHARED_FILE_H_
#define GANGWAY_RUNTIME_SANDBOX_SHARED_FILE_H_

#include <sys/stat.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace gangway {

class SharedFile {
 public:
  // Takes over a descriptor, whose file has this status. If that file is open already, it closes
  // the descriptor and gives the existing one.
  static std::shared_ptr<SharedFile> Adopt(int fd, const struct stat& status);

  SharedFile(int fd, const struct stat& status);
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  // The descriptor's file position is shared by all VMs, so it must not be used.
  int fd() const { return fd_; }
  // The size when it was opened.
  int64_t size() const { return status_.st_size; }

  // As pread. Once the file has been overwritten in place, this fails with ESTALE, so that no VM
  // runs a mixture of two versions.
  int64_t Read(std::span<char> buffer, int64_t position) const;

 private:
  // A jar ends with its directory, which has the times and checksums of its entries. So the end
  // changes when the contents do.
  std::string ReadEnd() const;
  bool IsIntact() const;

  const int fd_;
  const struct stat status_;
  const std::string end_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_SHARED_FILE_H_
