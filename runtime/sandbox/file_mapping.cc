#include "runtime/sandbox/file_mapping.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <set>
#include <tuple>

#include "base/mutex.h"
#include "base/os/pages.h"

namespace gangway {
namespace {

// A file's device and inode, and a size of it.
using FileSize = std::tuple<dev_t, ino_t, int64_t>;

// Shared by all VMs, and never destroyed, since one may outlive the static objects.
struct Claims {
  static Claims& OfProcess() {
    static auto* claims = new Claims;
    return *claims;
  }

  // It is never held together with a table's own lock.
  Mutex mutex{LockRank::kFileTable};
  std::multiset<FileSize> mapped_up_to ABSL_GUARDED_BY(mutex);
  std::multiset<FileSize> being_cut_to ABSL_GUARDED_BY(mutex);
};

}  // namespace

// Says, for as long as it exists, that a file is mapped up to a size, or is being truncated to one.
class FileMapping::Claim {
 public:
  enum Kind : bool { kMapping, kTruncation };

  // Null if it conflicts with a claim of the other kind.
  static std::unique_ptr<Claim> Lay(Kind kind, int fd, int64_t size) {
    struct stat file{};
    if (fstat(fd, &file) != 0) return nullptr;
    auto at = [&](int64_t bytes) { return FileSize(file.st_dev, file.st_ino, bytes); };
    Claims& claims = Claims::OfProcess();
    const ScopedLock lock(claims.mutex);
    auto& cuts = claims.being_cut_to;
    auto& mappings = claims.mapped_up_to;
    if (kind == kMapping ? cuts.lower_bound(at(INT64_MIN)) != cuts.lower_bound(at(size))
                         : mappings.upper_bound(at(size)) != mappings.upper_bound(at(INT64_MAX))) {
      errno = EBUSY;
      return nullptr;
    }
    auto& own = kind == kMapping ? mappings : cuts;
    return std::make_unique<Claim>(own, own.insert(at(size)));
  }

  Claim(std::multiset<FileSize>& set, std::multiset<FileSize>::iterator entry)
      : set_(set), entry_(entry) {}
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim() {
    const int failure = errno;
    {
      const ScopedLock lock(Claims::OfProcess().mutex);
      set_.erase(entry_);
    }
    errno = failure;
  }

 private:
  std::multiset<FileSize>& set_;
  std::multiset<FileSize>::iterator entry_;
};

FileMapping::FileMapping(MemoryAccount& account) : account_(account) {}

FileMapping::~FileMapping() {
  if (start_ != nullptr) UnmapPages(start_, length_);
  if (charged_bytes_ != 0) account_.ReleaseReclaimed(charged_bytes_, MemoryUse::kNative);
}

std::shared_ptr<FileMapping> FileMapping::Map(MemoryAccount& account, int fd, int protection,
                                              int flags, int64_t position, int64_t length) {
  auto fail = [](int failure) {
    errno = failure;
    return nullptr;
  };
  auto mapping = std::make_shared<FileMapping>(account);
  mapping->claim_ = Claim::Lay(Claim::kMapping, fd, position + length);
  struct stat file{};
  if (mapping->claim_ == nullptr || fstat(fd, &file) != 0) return nullptr;
  // The caller has seen that the file is long enough, but that was before the claim.
  if (S_ISREG(file.st_mode) && file.st_size < position + length) return fail(EBUSY);
  if (flags == MAP_PRIVATE) {
    if (!account.TryCharge(length, MemoryUse::kNative)) return fail(ENOMEM);
    mapping->charged_bytes_ = length;
  }
  void* start = mmap(nullptr, length, protection, flags, fd, position);
  if (start == MAP_FAILED) return nullptr;
  mapping->start_ = static_cast<char*>(start);
  mapping->length_ = length;
  return mapping;
}

int TruncateUnlessMapped(int fd, int64_t size) {
  const auto claim = FileMapping::Claim::Lay(FileMapping::Claim::kTruncation, fd, size);
  return claim == nullptr ? -1 : ftruncate(fd, size);
}

}  // namespace gangway
