#include "runtime/link/load/shared_class_files.h"

#include <unistd.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/memory/free_ranges.h"
#include "base/os/memory_files.h"
#include "base/os/pages.h"
#include "base/os/per_process.h"
#include "runtime/options/options.h"
#include "runtime/thread/java_thread.h"
#include "runtime/vm/capture.h"

namespace gangway {
namespace {

// A VM that loads less than this is spared the mapping, and its process the descriptor.
constexpr size_t kLeastToShare = 256 * kKiB;

size_t EntryBytes(const ClassFileView& file) {
  return AlignUp(file.constant_offsets.size_bytes() + file.bytes.size(), alignof(uint32_t));
}

// An entry is the offsets and then the bytes. It is known by the hash of the bytes, and of two
// class files with one hash only the first is shared.
class Pool {
 public:
  struct Entry {
    size_t offset;
    size_t bytes;
    uint32_t claims;
  };

  // Gives the descriptor, which stays open until Leave has been called as often. -1 if the system
  // refuses, which counts too.
  int Join() {
    ScopedLock lock(mutex_);
    ++members_;
    if (descriptor_ < 0) {
      descriptor_ = NewMemoryFile("gangway-classes");
      if (descriptor_ >= 0) free_.Add(0, Metaspace::kSharedBytes);
    }
    return descriptor_;
  }

  // Takes the hashes of the entries that the caller has claimed.
  void Leave(const absl::flat_hash_set<size_t>& claimed) {
    ScopedLock lock(mutex_);
    if (--members_ == 0) {
      entries_ = decltype(entries_)();
      free_ = {};
      if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
      return;
    }
    std::vector<Entry> unused;
    for (const size_t hash : claimed) {
      const auto found = entries_.find(hash);
      if (--found->second.claims == 0) unused.push_back(entries_.extract(found).mapped());
    }
    // Neighbours are discarded together, so that the pages which they share go too.
    std::ranges::sort(unused, {}, &Entry::offset);
    for (auto next = unused.begin(); next != unused.end();) {
      const size_t start = next->offset;
      size_t end = start;
      for (; next != unused.end() && next->offset == end; ++next) end += next->bytes;
      DiscardFileRange(descriptor_, start, end - start);
      free_.Add(start, end - start);
    }
  }

  // Finds the entry, or adds it. `adds_claim` is false if the caller has one already.
  std::optional<Entry> Find(size_t hash, const ClassFileView& file, bool adds_claim) {
    ScopedLock lock(mutex_);
    if (const auto found = entries_.find(hash); found != entries_.end()) {
      found->second.claims += adds_claim ? 1 : 0;
      return found->second;
    }
    const size_t bytes = EntryBytes(file);
    const std::optional<size_t> offset = free_.Take(bytes);
    if (!offset) return {};
    const std::span<const std::byte> offsets = std::as_bytes(file.constant_offsets);
    if (WriteAt(descriptor_, *offset, offsets) &&
        WriteAt(descriptor_, *offset + offsets.size(), std::as_bytes(file.bytes))) {
      return entries_[hash] = {*offset, bytes, /*claims=*/1};
    }
    free_.Add(*offset, bytes);
    return {};
  }

 private:
  Mutex mutex_{LockRank::kClassFilePool};
  int descriptor_ ABSL_GUARDED_BY(mutex_) = -1;
  size_t members_ ABSL_GUARDED_BY(mutex_) = 0;
  FreeRanges free_ ABSL_GUARDED_BY(mutex_);
  std::unordered_map<size_t, Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

// One VM's claims. Its templates and their tenants keep them alive, but never look at them.
class SharedClassFiles::Claims {
 public:
  explicit Claims(std::shared_ptr<const Claims> inherited) : inherited_(std::move(inherited)) {}
  Claims(const Claims&) = delete;
  Claims& operator=(const Claims&) = delete;
  ~Claims() { pool.Leave(hashes); }

  Pool& pool = PerProcess<Pool>();
  const int descriptor = pool.Join();
  absl::flat_hash_set<size_t> hashes;

 private:
  const std::shared_ptr<const Claims> inherited_;
};

bool SharedClassFiles::MapPool(std::shared_ptr<const Claims> inherited) {
  auto claims = std::make_shared<Claims>(std::move(inherited));
  if (claims->descriptor < 0 ||
      !ViewFileOverPages(view(), Metaspace::kSharedBytes, claims->descriptor)) {
    return false;
  }
  claims_ = std::move(claims);
  return true;
}

ClassFileView SharedClassFiles::Share(const ClassFileView& file) {
  if (vm_.options().snapshot == Options::SnapshotUse::kMaking) return {};
  const size_t bytes = EntryBytes(file);
  const size_t hash = std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(file.bytes.data()), file.bytes.size()});
  ScopedLock lock(mutex_);
  if (claims_ == nullptr && ((unshared_bytes_ += bytes) < kLeastToShare || !MapPool(nullptr)))
    return {};
  const bool is_new = !claims_->hashes.contains(hash);
  if (is_new && !vm_.memory().TryCharge(bytes, MemoryUse::kClasses)) return {};
  const std::optional<Pool::Entry> entry = claims_->pool.Find(hash, file, is_new);
  if (!entry) {
    vm_.memory().Release(bytes, MemoryUse::kClasses);
    return {};
  }
  claims_->hashes.insert(hash);
  if (entry->bytes != bytes) return {};
  const std::span offsets(reinterpret_cast<const uint32_t*>(view() + entry->offset),
                          file.constant_offsets.size());
  const ClassFileView copy{
      offsets,
      {reinterpret_cast<const uint8_t*>(std::to_address(offsets.end())), file.bytes.size()}};
  return std::ranges::equal(copy.constant_offsets, file.constant_offsets) &&
                 std::ranges::equal(copy.bytes, file.bytes)
             ? copy
             : ClassFileView();
}

void SharedClassFiles::AddTo(Capture& capture) {
  ScopedLock lock(mutex_);
  if (claims_ == nullptr) return;
  // Any other step may read the name of a member.
  capture.restoring_steps.insert(capture.restoring_steps.begin(),
                                 [claims = claims_](JavaThread& tenant) {
                                   auto& files = tenant.vm().Part<SharedClassFiles>();
                                   ScopedLock tenant_lock(files.mutex_);
                                   return files.MapPool(claims);
                                 });
}

}  // namespace gangway
