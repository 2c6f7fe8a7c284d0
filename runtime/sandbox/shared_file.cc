#include "runtime/sandbox/shared_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <tuple>

#include "base/mutex.h"
#include "base/os/per_process.h"

namespace gangway {
namespace {

auto VersionOf(const struct stat& status) {
  return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
}

struct OpenFiles {
  Mutex mutex{LockRank::kSharedFiles};
  std::map<decltype(VersionOf({})), std::weak_ptr<SharedFile>> by_version ABSL_GUARDED_BY(mutex);
};

}  // namespace

std::shared_ptr<SharedFile> SharedFile::Adopt(int fd, const struct stat& status) {
  // One is made and destroyed outside the lock, since both wait for the file system.
  const auto opened = std::make_shared<SharedFile>(fd, status);
  OpenFiles& files = PerProcess<OpenFiles>();
  const ScopedLock lock(files.mutex);
  std::weak_ptr<SharedFile>& entry = files.by_version[VersionOf(status)];
  if (std::shared_ptr<SharedFile> known = entry.lock()) return known;
  entry = opened;
  return opened;
}

SharedFile::SharedFile(int fd, const struct stat& status)
    : fd_(fd), status_(status), end_(ReadEnd()) {}

SharedFile::~SharedFile() {
  close(fd_);
  OpenFiles& files = PerProcess<OpenFiles>();
  const ScopedLock lock(files.mutex);
  const auto entry = files.by_version.find(VersionOf(status_));
  if (entry != files.by_version.end() && entry->second.expired()) files.by_version.erase(entry);
}

std::string SharedFile::ReadEnd() const {
  constexpr int64_t kEndBytes = 4096;
  const int64_t count = std::min(size(), kEndBytes);
  std::string end(count, '\0');
  end.resize(std::max<ssize_t>(pread(fd_, end.data(), count, size() - count), 0));
  return end;
}

bool SharedFile::IsIntact() const {
  struct stat now;
  if (fstat(fd_, &now) != 0) return false;
  // A new time alone, as after `touch`, does no harm.
  return VersionOf(now) == VersionOf(status_) || (now.st_size == size() && ReadEnd() == end_);
}

int64_t SharedFile::Read(std::span<char> buffer, int64_t position) const {
  const ssize_t count = pread(fd_, buffer.data(), buffer.size(), position);
  if (count < 0 || IsIntact()) return count;
  errno = ESTALE;
  return -1;
}

}  // namespace gangway
