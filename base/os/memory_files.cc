#include "base/os/memory_files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/os/write_signals.h"

namespace gangway {

int NewMemoryFile(const char* label) { return memfd_create(label, MFD_CLOEXEC); }

bool WriteAt(int descriptor, size_t offset, std::span<const std::byte> bytes) {
  WriteSignalGuard guard;
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno != EINTR) return false;
    offset += std::max<ssize_t>(written, 0);
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  guard.NoteSuccess();
  return true;
}

// If this fails, the pages stay until they are written again or the file is closed.
void DiscardFileRange(int descriptor, size_t offset, size_t bytes) {
  (void)fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  static_cast<off_t>(offset), static_cast<off_t>(bytes));
}

}  // namespace gangway
