#include "runtime/sandbox/shared_jar.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <map>
#include <tuple>

#include "base/mutex.h"

namespace gangway {
namespace {

auto VersionOf(const struct stat& status) {
  return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
}

struct OpenJars {
  // Never destroyed, since VMs may be freed while the process exits.
  static OpenJars& Get();

  Mutex mutex{LockRank::kSharedJars};
  std::map<decltype(VersionOf({})), std::weak_ptr<SharedJar>> by_version ABSL_GUARDED_BY(mutex);
};

OpenJars& OpenJars::Get() {
  alignas(OpenJars) static std::array<std::byte, sizeof(OpenJars)> storage;
  static OpenJars* const kJars = [] {
    // The child of a fork starts afresh: the lock may be held, and it may close the descriptors.
    // This fails only for lack of memory, and such a child then shares with its parent's VMs.
    static_cast<void>(pthread_atfork(nullptr, nullptr, [] { std::construct_at(&Get()); }));
    return std::construct_at(reinterpret_cast<OpenJars*>(storage.data()));
  }();
  return *kJars;
}

}  // namespace

std::shared_ptr<SharedJar> SharedJar::Adopt(int fd, const struct stat& status) {
  // A jar is made and destroyed outside the lock, since both wait for the file system.
  const auto opened = std::make_shared<SharedJar>(fd, status);
  OpenJars& jars = OpenJars::Get();
  const ScopedLock lock(jars.mutex);
  std::weak_ptr<SharedJar>& entry = jars.by_version[VersionOf(status)];
  if (std::shared_ptr<SharedJar> known = entry.lock()) return known;
  entry = opened;
  return opened;
}

SharedJar::SharedJar(int fd, const struct stat& status)
    : fd_(fd), status_(status), end_(ReadEnd()) {}

SharedJar::~SharedJar() {
  close(fd_);
  OpenJars& jars = OpenJars::Get();
  const ScopedLock lock(jars.mutex);
  const auto entry = jars.by_version.find(VersionOf(status_));
  if (entry != jars.by_version.end() && entry->second.expired()) jars.by_version.erase(entry);
}

std::string SharedJar::ReadEnd() const {
  constexpr int64_t kEndBytes = 4096;
  const int64_t count = std::min(size(), kEndBytes);
  std::string end(count, '\0');
  end.resize(std::max<ssize_t>(pread(fd_, end.data(), count, size() - count), 0));
  return end;
}

bool SharedJar::IsIntact() const {
  struct stat now;
  if (fstat(fd_, &now) != 0) return false;
  // A new time alone, as after `touch`, does no harm.
  return VersionOf(now) == VersionOf(status_) || (now.st_size == size() && ReadEnd() == end_);
}

int64_t SharedJar::Read(std::span<char> buffer, int64_t position) const {
  const ssize_t count = pread(fd_, buffer.data(), buffer.size(), position);
  if (count < 0 || IsIntact()) return count;
  errno = ESTALE;
  return -1;
}

}  // namespace gangway
