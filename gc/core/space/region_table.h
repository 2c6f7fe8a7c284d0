// The heap's address range, cut into regions, and the side tables that describe it. This class
// hands out and takes back regions, and commits and uncommits their memory, within the limits of
// the heap and of the VM's account.
//
//   | boot | small pages | huge pages ...   | Region structs | states | side tables ...
//   ^ base
//
// It is all one reservation. Region 0 is always a boot region, so no object lies at the base.
// Memory is committed and given back in units. For the first regions a unit is one region, which
// keeps an idle heap small. For the rest it is a huge page, which makes page faults rare.
#ifndef GANGWAY_GC_CORE_SPACE_REGION_TABLE_H_
#define GANGWAY_GC_CORE_SPACE_REGION_TABLE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "base/memory/memory_account.h"
#include "base/memory/reservation.h"
#include "base/mutex.h"
#include "gc/core/space/region.h"
#include "gc/core/space/space_mangler.h"

namespace gangway::gc {

// A table with one byte for every 2^shift bytes of heap, charged with them.
struct SideTable {
  int shift = 0;
  uint8_t* bytes = nullptr;
};

struct RegionLayout {
  int region_shift = 0;
  // The addresses for the boot image and all other regions. Reserving more than `max_bytes` makes
  // it easier to find adjacent regions for a humongous object.
  size_t reserved_bytes = 0;
  size_t max_bytes = 0;
  size_t boot_bytes = 0;
};

// The base-2 logarithm of the region size for a heap. Small regions keep pauses even and an idle
// heap small. Their number is bounded, because each pause looks at them all.
int RegionShiftFor(size_t heap_bytes);

// Taking, freeing and committing are safe from any thread.
class RegionTable {
 public:
  RegionTable(MemoryAccount& account, bool zap) : account_(account), mangler_(zap) {}
  ~RegionTable();

  // Points each side table at its zeroed memory.
  [[nodiscard]] bool Initialize(const RegionLayout& layout, std::span<SideTable* const> tables);
  // The boot regions hold objects from the base up to here.
  void SetBootEnd(char* end);

  char* base() const { return memory_.start(); }
  char* boot_end() const { return boot_end_; }
  int region_shift() const { return shift_; }
  size_t region_bytes() const { return size_t{1} << shift_; }
  const SpaceMangler& mangler() const { return mangler_; }
  // One byte for each region, for the collector's barriers. Free clears a region's byte.
  uint8_t* states() const { return states_; }

  size_t reserved_count() const { return reserved_count_; }
  // No region from here on has ever been committed.
  size_t limit() const { return limit_.load(std::memory_order_acquire); }
  std::span<Region> all() const { return {regions_, limit()}; }
  Region& at(size_t index) const { return regions_[index]; }
  size_t OffsetOf(const void* address) const {
    return static_cast<size_t>(static_cast<const char*>(address) - base());
  }
  size_t IndexOf(const void* address) const { return OffsetOf(address) >> shift_; }
  Region& Of(const void* address) const { return regions_[IndexOf(address)]; }

  // Calls `visit(region, end)` for each range [region.bottom, end) that can be
  // walked object by object.
  template <typename Visit>
  void ForEachWalkable(Visit&& visit) const {
    if (boot_end_ != base()) visit(regions_[0], boot_end_);
    for (Region& region : all()) {
      if (region.is_regular() || region.kind == RegionKind::kHumongousStart) {
        visit(region, region.top);
      }
    }
  }

  // Calls `visit(region)` for every region. None is taken or freed meanwhile.
  template <typename Visit>
  void ForEachLocked(Visit&& visit) {
    ScopedLock lock(mutex_);
    for (const Region& region : all()) visit(region);
  }

  // The lowest free region, or null at the heap's or the VM's limit.
  Region* Take(RegionKind kind);
  // Takes adjacent regions that hold `bytes`, as kClaimed. Returns the first, or null.
  Region* TakeSeries(size_t bytes);
  // Whether TakeSeries would first give back all free memory, to stay within the limits.
  bool SeriesDisplacesFreeMemory(size_t bytes);
  // Turns the regions that TakeSeries returned into humongous ones, once they have been cleared.
  void Publish(std::span<Region> series);
  // The given region and, if a humongous object starts in it, that object's other regions.
  std::span<Region> SeriesOf(const Region& head) const;
  void Free(Region& region);

  // Commits and returns one more unit of memory, unless `count` regions are ready to be taken.
  std::span<char> CommitAhead(size_t count);
  // Gives back one unit of free memory, unless that would leave less than
  // `keep_bytes` committed. False if it gave nothing.
  bool UncommitOne(size_t keep_bytes);
  // For an idle heap, after UncommitOne has done what it can. If the heap is small, this also gives
  // back the free regions that share a huge page with used ones.
  void UncommitRemainder(size_t keep_bytes);
  // Gives back free regions until the account has this much headroom.
  void UncommitFor(size_t headroom);

  // The sizes and counts from here on leave out the boot regions.
  void set_max_bytes(size_t bytes) { max_count_ = bytes >> shift_; }
  size_t max_bytes() const { return max_count_ << shift_; }
  size_t used_count() const { return used_count_; }
  size_t committed_bytes() const { return committed_count_ << shift_; }
  // How many more regions the limits of the heap and of the VM allow.
  size_t AvailableCount() const;
  // The size that the two limits would allow the heap if nothing else were charged, but no less
  // than is in use.
  size_t ReachableBytes() const;

 private:
  enum class HugePages : uint8_t { kOff, kOn, kOffForGood };
  struct TablePages {
    int shift;
    GrowingRange pages;
  };

  // The regions that are committed together with this one.
  std::span<Region> UnitOf(size_t index) const;
  size_t ChargePerRegion() const;
  // The headroom that a heap of this many regions leaves in the account.
  size_t ScratchFor(size_t regions) const;
  size_t ChargeAndScratchPerRegion() const;
  // The lowest series of free regions that holds `bytes`, or an empty one.
  std::span<Region> FindSeries(size_t bytes) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool CommitPagesBelow(size_t end_index) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Commit(std::span<Region> regions) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::span<Region> CommitMore() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Uncommit(std::span<Region> regions) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Claim(Region& region, RegionKind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SetHugePages(HugePages wanted) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  MemoryAccount& account_;
  const SpaceMangler mangler_;
  Reservation memory_;
  Region* regions_ = nullptr;
  uint8_t* states_ = nullptr;
  char* boot_end_ = nullptr;
  int shift_ = 0;
  size_t reserved_count_ = 0;
  size_t boot_count_ = 0;
  size_t first_huge_ = 0;
  GrowingRange heap_pages_ ABSL_GUARDED_BY(mutex_);
  // The list is fixed by Initialize. The pages of its entries are committed under the lock.
  std::vector<TablePages> tables_;

  Mutex mutex_{LockRank::kRegionTable};
  HugePages huge_pages_ ABSL_GUARDED_BY(mutex_) = HugePages::kOff;
  // The indices of the regions that are committed and free.
  std::set<uint32_t> ready_ ABSL_GUARDED_BY(mutex_);
  // Every region below this is committed.
  size_t first_uncommitted_ ABSL_GUARDED_BY(mutex_) = 0;
  std::atomic<size_t> limit_{0};
  std::atomic<size_t> max_count_{0};
  std::atomic<size_t> used_count_{0};
  std::atomic<size_t> committed_count_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_REGION_TABLE_H_
