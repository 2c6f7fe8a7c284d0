// The heap's address range, cut into regions, and the tables that shadow it:
//
//   | boot | small pages | huge pages ...   | regions | states | side tables ...
//   ^ base
//
// It is all one reservation. Region 0 is always a boot region, so no object
// lies at the base. The first regions are committed one by one, which keeps an
// idle heap small; the rest a huge page at a time, which makes faults rare.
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
  // Addresses for the boot image and all else. More than `max_bytes` makes it
  // easier to find a run of regions for a humongous object.
  size_t reserved_bytes = 0;
  size_t max_bytes = 0;
  size_t boot_bytes = 0;
};

// Small regions keep pauses even and an idle heap small. Their number is
// bounded because each pause looks at them all.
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
  // One byte a region, for the collector's barriers. Free clears it.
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

  // No region is taken or freed meanwhile.
  template <typename Visit>
  void ForEachLocked(Visit&& visit) {
    ScopedLock lock(mutex_);
    for (const Region& region : all()) visit(region);
  }

  // The lowest free region, or null at the heap's or the VM's limit.
  Region* Take(RegionKind kind);
  // The first of a run of kClaimed regions that holds `bytes`, or null.
  Region* TakeRun(size_t bytes);
  // Whether TakeRun would first give back all free memory, to stay within the limits.
  bool RunDisplacesFreeMemory(size_t bytes);
  // Turns such a run into humongous regions.
  void Publish(std::span<Region> run);
  // A region, with the tails of the humongous object that starts in it.
  std::span<Region> RunOf(const Region& head) const;
  void Free(Region& region);

  // Commits and returns one more unit of memory, unless `count` regions are ready to be taken.
  std::span<char> CommitAhead(size_t count);
  // Gives back one unit of free memory, unless that would leave less than
  // `keep_bytes` committed. False if it gave nothing.
  bool UncommitOne(size_t keep_bytes);
  // For an idle heap that UncommitOne has shrunk. If it is small, gives back the free regions that
  // share a huge page with used ones.
  void UncommitRemainder(size_t keep_bytes);
  // Gives back free regions until the account has this much headroom.
  void UncommitFor(size_t headroom);

  // These leave out the boot regions.
  void set_max_bytes(size_t bytes) { max_count_ = bytes >> shift_; }
  size_t max_bytes() const { return max_count_ << shift_; }
  size_t used_count() const { return used_count_; }
  size_t committed_bytes() const { return committed_count_ << shift_; }
  // How many more regions the limits of the heap and of the VM allow.
  size_t AvailableCount() const;
  // What those limits would allow if nothing else were charged, but no less than is in use.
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
  size_t ScratchFor(size_t regions) const;
  size_t ChargeAndScratchPerRegion() const;
  // The lowest run of free regions, or an empty one.
  std::span<Region> FindRun(size_t bytes) const;
  bool CommitPagesBelow(size_t end_index);
  bool Commit(std::span<Region> regions);
  std::span<Region> CommitMore();
  void Uncommit(std::span<Region> regions);
  void Claim(Region& region, RegionKind kind);
  void SetHugePages(HugePages wanted);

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
  GrowingRange heap_pages_;
  std::vector<TablePages> tables_;

  Mutex mutex_{LockRank::kRegionTable};
  HugePages huge_pages_ = HugePages::kOff;
  // Committed and free.
  std::set<uint32_t> ready_;
  // Every region below this is committed.
  size_t first_uncommitted_ = 0;
  std::atomic<size_t> limit_{0};
  std::atomic<size_t> max_count_{0};
  std::atomic<size_t> used_count_{0};
  std::atomic<size_t> committed_count_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_REGION_TABLE_H_
