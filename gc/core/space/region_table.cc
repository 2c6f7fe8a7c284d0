#include "gc/core/space/region_table.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/check.h"
#include "base/mutex.h"

namespace gangway::gc {
namespace {

constexpr size_t kSmallPagedBytes = 4 * kMiB;
constexpr size_t kMinHugePagedHeap = 32 * kMiB;

bool IsFree(const Region& region) { return region.kind == RegionKind::kFree; }

size_t CountUncommitted(std::span<Region> regions) {
  return static_cast<size_t>(std::ranges::count(regions, false, &Region::committed));
}

}  // namespace

int RegionShiftFor(size_t heap_bytes) {
  constexpr size_t kSmallest = 64 * kKiB;
  constexpr size_t kUsual = 512 * kKiB;
  constexpr size_t kFewRegions = 256;
  constexpr size_t kManyRegions = 8192;
  const size_t bytes =
      std::max(std::clamp(heap_bytes / kFewRegions, kSmallest, kUsual), heap_bytes / kManyRegions);
  return std::countr_zero(std::bit_floor(bytes));
}

RegionTable::~RegionTable() {
  for (const Region& region : all()) mangler_.Unpoison(region);
  account_.Release(committed_count_ * ChargePerRegion(), MemoryUse::kHeap);
}

bool RegionTable::Initialize(const RegionLayout& layout, std::span<SideTable* const> tables) {
  ScopedLock lock(mutex_);
  shift_ = layout.region_shift;
  const size_t alignment = std::max(kHugePageBytes, region_bytes());
  const size_t heap_bytes = AlignUp(layout.reserved_bytes, alignment);
  reserved_count_ = heap_bytes >> shift_;
  const size_t table_bytes = AlignUp(reserved_count_ * (sizeof(Region) + 1), kPageBytes);
  size_t total = heap_bytes + table_bytes;
  for (const SideTable* table : tables) total += AlignUp(heap_bytes >> table->shift, kPageBytes);
  if (!memory_.ReserveForGrowth(total, alignment) ||
      !memory_.RangeAt(heap_bytes, table_bytes).CommitUpTo(table_bytes)) {
    return false;
  }

  heap_pages_ = memory_.RangeAt(0, heap_bytes);
  regions_ = reinterpret_cast<Region*>(base() + heap_bytes);
  states_ = reinterpret_cast<uint8_t*>(regions_ + reserved_count_);
  size_t offset = heap_bytes + table_bytes;
  for (SideTable* table : tables) {
    const size_t bytes = AlignUp(heap_bytes >> table->shift, kPageBytes);
    tables_.push_back({table->shift, memory_.RangeAt(offset, bytes)});
    table->bytes = reinterpret_cast<uint8_t*>(base() + offset);
    offset += bytes;
  }

  boot_count_ = std::max<size_t>(DivideUp(layout.boot_bytes, region_bytes()), 1);
  if (!CommitPagesBelow(boot_count_)) return false;
  limit_ = first_uncommitted_ = boot_count_;
  SetBootEnd(base());
  set_max_bytes(layout.max_bytes);
  const size_t small_bytes = AlignUp((boot_count_ << shift_) + kSmallPagedBytes, alignment);
  first_huge_ = small_bytes >> shift_;
  return true;
}

void RegionTable::SetBootEnd(char* end) {
  boot_end_ = end;
  for (uint32_t index = 0; index < boot_count_; ++index) {
    char* bottom = base() + (size_t{index} << shift_);
    char* limit = bottom + region_bytes();
    regions_[index] = {.bottom = bottom,
                       .top = std::clamp(end, bottom, limit),
                       .end = limit,
                       .tams = bottom,
                       .index = index,
                       .kind = RegionKind::kBoot};
  }
}

size_t RegionTable::ChargePerRegion() const {
  size_t bytes = region_bytes() + sizeof(Region);
  for (const TablePages& table : tables_) bytes += region_bytes() >> table.shift;
  return bytes;
}

std::span<Region> RegionTable::UnitOf(size_t index) const {
  const size_t count = index < first_huge_ ? 1 : std::max<size_t>(kHugePageBytes >> shift_, 1);
  return {regions_ + index / count * count, count};
}

size_t RegionTable::ScratchFor(size_t regions) const {
  return account_.HeapMargin(regions * region_bytes());
}

size_t RegionTable::ChargeAndScratchPerRegion() const {
  return ChargePerRegion() + region_bytes() / MemoryAccount::kHeapPerScratch;
}

size_t RegionTable::ReachableBytes() const {
  // The handler reserve is left out, since the heap may grow into it once it has been opened.
  constexpr size_t kMargin = MemoryAccount::kFixedScratchBytes;
  const size_t room = std::max(account_.limit(), kMargin) - kMargin;
  const size_t count = std::min<size_t>(max_count_, room / ChargeAndScratchPerRegion());
  return std::max<size_t>({count, used_count_, 1}) << shift_;
}

size_t RegionTable::AvailableCount() const {
  const size_t used = used_count_;
  const size_t committed = committed_count_;
  const size_t scratch = ScratchFor(committed);
  const size_t headroom = std::max(account_.headroom(), scratch) - scratch;
  const size_t affordable = committed + headroom / ChargeAndScratchPerRegion();
  return std::max(std::min<size_t>({max_count_, affordable, reserved_count_ - boot_count_}), used) -
         used;
}

// The kernel uses a huge page only if all of it is committed. Pages stay committed when their
// region is given back, and are only discarded, since a hole would cost the process two mappings.
bool RegionTable::CommitPagesBelow(size_t end_index) {
  const size_t bytes = AlignUp(end_index << shift_, kHugePageBytes);
  return heap_pages_.CommitUpTo(bytes) && std::ranges::all_of(tables_, [&](TablePages& table) {
           return table.pages.CommitUpTo(bytes >> table.shift);
         });
}

bool RegionTable::Commit(std::span<Region> regions) {
  const size_t count = CountUncommitted(regions);
  if (count == 0) return true;
  const size_t scratch = ScratchFor(committed_count_ + count);
  if (!account_.TryCharge(count * ChargePerRegion() + scratch, MemoryUse::kHeap)) {
    SetHugePages(HugePages::kOffForGood);
    return false;
  }
  account_.Release(scratch, MemoryUse::kHeap);
  const auto end = static_cast<size_t>(regions.data() - regions_) + regions.size();
  if (!CommitPagesBelow(end)) {
    account_.Release(count * ChargePerRegion(), MemoryUse::kHeap);
    return false;
  }
  committed_count_ += count;
  if (end > first_huge_) SetHugePages(HugePages::kOn);
  for (Region& region : regions) {
    if (region.committed) continue;
    region.index = static_cast<uint32_t>(&region - regions_);
    // Heap::Usage, on any thread, may still be reading the bounds of a region that it saw in use.
    if (region.bottom == nullptr) region.bottom = base() + (size_t{region.index} << shift_);
    StoreRelaxed(&region.top, region.bottom);
    StoreRelaxed(&region.tams, region.bottom);
    region.end = region.bottom + region_bytes();
    region.committed = region.zeroed = true;
    mangler_.MangleUnused(region, region.end);
    ready_.insert(region.index);
  }
  if (end > limit()) limit_.store(end, std::memory_order_release);
  return true;
}

// A huge page may make more memory resident than has been charged. Only a large heap can afford
// that. A heap that has met the memory limit cannot, because the kernel would fill in the very
// regions that it has had to do without.
void RegionTable::SetHugePages(HugePages wanted) {
  if (wanted == huge_pages_ || huge_pages_ == HugePages::kOffForGood) return;
  const bool on = wanted == HugePages::kOn;
  if (on && std::min(max_bytes(), account_.limit()) < kMinHugePagedHeap) return;
  huge_pages_ = wanted;
  const size_t first = std::min(first_huge_, reserved_count_);
  AllowHugePages(base() + (first << shift_), (reserved_count_ - first) << shift_, on);
}

std::span<Region> RegionTable::CommitMore() {
  while (first_uncommitted_ < reserved_count_ && regions_[first_uncommitted_].committed) {
    ++first_uncommitted_;
  }
  if (first_uncommitted_ == reserved_count_) return {};
  std::span<Region> unit = UnitOf(first_uncommitted_);
  if (committed_count_ + unit.size() <= max_count_ && Commit(unit)) return unit;
  std::span<Region> single(regions_ + first_uncommitted_, 1);
  return Commit(single) ? single : std::span<Region>();
}

void RegionTable::Claim(Region& region, RegionKind kind) {
  GW_ASSERT(IsFree(region) && region.committed && region.top == region.bottom);
  GW_ASSERT(kind != RegionKind::kFree && kind != RegionKind::kBoot);
  CheckHeap(mangler_.CheckSparse(region), "a free region was written to", region.bottom);
  mangler_.Unpoison(region);
  ready_.erase(region.index);
  region.kind = kind;
  ++used_count_;
}

Region* RegionTable::Take(RegionKind kind) {
  ScopedLock lock(mutex_);
  if (used_count_ >= max_count_ || (ready_.empty() && CommitMore().empty())) return nullptr;
  Region& region = regions_[*ready_.begin()];
  Claim(region, kind);
  return &region;
}

std::span<Region> RegionTable::FindSeries(size_t bytes) const {
  const size_t count = DivideUp(bytes, region_bytes());
  if (count > AvailableCount()) return {};
  size_t start = boot_count_;
  for (size_t index = start; index < limit() && index - start < count; ++index) {
    if (!IsFree(regions_[index])) start = index + 1;
  }
  if (start + count > reserved_count_) return {};
  return {regions_ + start, count};
}

bool RegionTable::SeriesDisplacesFreeMemory(size_t bytes) {
  ScopedLock lock(mutex_);
  const size_t fresh = CountUncommitted(FindSeries(bytes));
  const size_t total = committed_count_ + fresh;
  return fresh != 0 && (total > max_count_ ||
                        fresh * ChargePerRegion() + ScratchFor(total) > account_.headroom());
}

Region* RegionTable::TakeSeries(size_t bytes) {
  ScopedLock lock(mutex_);
  const std::span<Region> series = FindSeries(bytes);
  if (series.empty()) return nullptr;
  // If committing the series would pass a limit, the free regions are given back first.
  if (committed_count_ + CountUncommitted(series) > max_count_ || !Commit(series)) {
    while (!ready_.empty()) Uncommit({regions_ + *ready_.begin(), 1});
    if (!Commit(series)) return nullptr;
  }
  for (Region& region : series) {
    Claim(region, RegionKind::kClaimed);
    region.head = series.front().index;
    StoreRelaxed(&region.top, std::min(region.end, series.front().bottom + bytes));
  }
  return series.data();
}

void RegionTable::Publish(std::span<Region> series) {
  ScopedLock lock(mutex_);
  for (Region& region : series) {
    GW_ASSERT(region.kind == RegionKind::kClaimed);
    region.kind = RegionKind::kHumongousTail;
  }
  series.front().kind = RegionKind::kHumongousStart;
}

std::span<Region> RegionTable::SeriesOf(const Region& head) const {
  size_t end = head.index + 1;
  while (end < limit() && regions_[end].kind == RegionKind::kHumongousTail) ++end;
  return {regions_ + head.index, end - head.index};
}

void RegionTable::Free(Region& region) {
  ScopedLock lock(mutex_);
  GW_ASSERT(!IsFree(region) && region.kind != RegionKind::kBoot);
  char* high_water_mark = region.top;
  StoreRelaxed(&region.top, region.bottom);
  region.tams = region.bottom;
  region.kind = RegionKind::kFree;
  region.zeroed = false;
  region.marked_bytes = 0;
  states_[region.index] = 0;
  mangler_.MangleUnused(region, high_water_mark);
  ready_.insert(region.index);
  --used_count_;
}

std::span<char> RegionTable::CommitAhead(size_t count) {
  ScopedLock lock(mutex_);
  if (ready_.size() >= count || committed_count_ >= max_count_) return {};
  const std::span<Region> fresh = CommitMore();
  if (fresh.empty()) return {};
  return {fresh.front().bottom, fresh.size() << shift_};
}

void RegionTable::Uncommit(std::span<Region> regions) {
  for (Region& region : regions) {
    if (!region.committed) continue;
    GW_ASSERT(IsFree(region));
    mangler_.Unpoison(region);
    ready_.erase(region.index);
    region.committed = false;
    --committed_count_;
    account_.Release(ChargePerRegion(), MemoryUse::kHeap);
  }
  const auto first = static_cast<size_t>(regions.data() - regions_);
  first_uncommitted_ = std::min(first_uncommitted_, first);
  const size_t bytes = regions.size() << shift_;
  DiscardPages(base() + (first << shift_), bytes);
  for (const TablePages& table : tables_) {
    DiscardPages(table.pages.start() + (first << shift_ >> table.shift), bytes >> table.shift);
  }
}

void RegionTable::UncommitFor(size_t headroom) {
  ScopedLock lock(mutex_);
  while (!ready_.empty() && account_.headroom() < headroom) {
    SetHugePages(HugePages::kOffForGood);
    Uncommit({regions_ + *ready_.rbegin(), 1});
  }
}

void RegionTable::UncommitRemainder(size_t keep_bytes) {
  // Once the heap grows again, the kernel may fill these holes though they are not charged.
  constexpr size_t kSmallHeapBytes = 8 * kMiB;
  ScopedLock lock(mutex_);
  if (committed_bytes() > kSmallHeapBytes) return;
  while (!ready_.empty() && committed_bytes() >= keep_bytes + region_bytes()) {
    SetHugePages(HugePages::kOff);
    Uncommit({regions_ + *ready_.rbegin(), 1});
  }
}

bool RegionTable::UncommitOne(size_t keep_bytes) {
  ScopedLock lock(mutex_);
  for (auto index = ready_.rbegin(); index != ready_.rend(); ++index) {
    std::span<Region> unit = UnitOf(*index);
    if (committed_bytes() < keep_bytes + (unit.size() << shift_)) continue;
    if (!std::ranges::all_of(unit, IsFree)) continue;
    Uncommit(unit);
    return true;
  }
  return false;
}

}  // namespace gangway::gc
