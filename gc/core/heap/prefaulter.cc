#include "gc/core/heap/prefaulter.h"

#include <span>

namespace gangway::gc {
namespace {

constexpr size_t kWorthAThreadBytes = 32 * kMiB;
// How far the thread stays ahead of what was asked for.
constexpr size_t kLeadBytes = 6 * kMiB;

// This changes no contents, so another thread may take the memory meanwhile.
bool Touch(std::span<char> memory) {
  if (!memory.empty()) PrefaultPages(memory.data(), memory.size());
  return !memory.empty();
}

}  // namespace

void Prefaulter::EnsureReady(size_t count) {
  RegionTable& regions = heap_.regions();
  while (Touch(regions.CommitAhead(count))) {
  }
  const size_t committed = regions.committed_bytes();
  if (committed < kWorthAThreadBytes) return;
  count += DivideUp(kLeadBytes, regions.region_bytes());
  if ((regions.used_count() + count) * regions.region_bytes() <= committed ||
      committed >= regions.max_bytes()) {
    return;
  }
  wanted_ = count;
  thread_.Wake();
}

int64_t Prefaulter::Step() {
  std::span<char> memory;
  do {
    SuspendibleSet::Membership member(heap_.suspendible());
    memory = member ? heap_.regions().CommitAhead(wanted_) : std::span<char>();
  } while (Touch(memory));
  return kNever;
}

}  // namespace gangway::gc
