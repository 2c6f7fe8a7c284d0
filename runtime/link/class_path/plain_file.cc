#include "runtime/link/class_path/plain_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>
#include <utility>

#include "gc/system_memory.h"
#include "runtime/natives/io/guest_path.h"
#include "runtime/natives/io/system_calls.h"

namespace gangway {
namespace {

auto IdentityOf(const struct stat& status) {
  return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
}

}  // namespace

PlainFile::Outcome PlainFile::Open(JavaThread& thread, std::string_view path) {
  const int64_t result = WithPath(thread, {.text = path, .probe = true}, [&](const HostPath& host) {
    descriptor_ =
        openat(host.folder, host.name, O_RDONLY | O_NONBLOCK | O_NOCTTY | host.open_flags());
    return descriptor_ < 0 ? -1 : fstat(descriptor_, &status_);
  });
  if (result == 0 && S_ISREG(status_.st_mode)) return Outcome::kOpened;
  Close();
  return result == -ENOENT || result == -ENOTDIR ? Outcome::kMissing : Outcome::kFailed;
}

void PlainFile::Close() {
  if (is_open()) close(std::exchange(descriptor_, -1));
}

bool PlainFile::Reopen(JavaThread& thread, std::string_view path) {
  const struct stat before = status_;
  if (Open(thread, path) == Outcome::kOpened && IdentityOf(status_) == IdentityOf(before))
    return true;
  Close();
  status_ = before;
  return false;
}

std::optional<std::vector<uint8_t>> PlainFile::Read(JavaThread& thread, uint64_t offset,
                                                    uint64_t count) const {
  if (count > kMostBytes || offset > size() || count > size() - offset) return {};
  std::vector<uint8_t> bytes;
  if (!gc::TryReserve(bytes, count)) return {};
  bytes.resize(count);
  const int64_t read = SystemCall(
      thread, [&] { return pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset)); });
  if (std::cmp_not_equal(read, count)) return {};
  return bytes;
}

}  // namespace gangway
