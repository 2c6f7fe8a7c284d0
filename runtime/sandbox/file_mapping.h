// Mapped files, and the rule that keeps them from ending the host.
//
// Touching a mapped page that lies beyond the end of its file raises SIGBUS, for which libgangway
// installs no handler. So a guest that is not trusted may not cut off any part of a file that some
// VM of the process has mapped. Mapping and truncating each lay a claim on the file first, and
// whichever comes second fails with EBUSY.
//
// Nothing here reaches a safepoint, and failures are reported through errno.
#ifndef GANGWAY_RUNTIME_SANDBOX_FILE_MAPPING_H_
#define GANGWAY_RUNTIME_SANDBOX_FILE_MAPPING_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/memory/memory_account.h"

namespace gangway {

// One mapping, which is unmapped with its last owner.
class FileMapping {
 public:
  // mmap(2), or null. A private mapping counts against `account` in full, since writing to it
  // makes a copy of each page.
  static std::shared_ptr<FileMapping> Map(MemoryAccount& account, int fd, int protection, int flags,
                                          int64_t position, int64_t length);

  explicit FileMapping(MemoryAccount& account);
  ~FileMapping();

  char* start() const { return start_; }
  char* end() const { return start_ + length_; }

 private:
  friend int TruncateUnlessMapped(int fd, int64_t size);
  class Claim;

  MemoryAccount& account_;
  std::unique_ptr<Claim> claim_;
  char* start_ = nullptr;
  size_t length_ = 0;
  size_t charged_bytes_ = 0;
};

// ftruncate(2), for a guest that is not trusted.
int TruncateUnlessMapped(int fd, int64_t size);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SANDBOX_FILE_MAPPING_H_
