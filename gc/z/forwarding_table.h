// Records where the live objects of one region have moved. ZGC frees a region while fields still
// hold its old addresses, so this cannot be kept in the old objects.
//
// The table outlives the region's marks too, so it keeps a copy of them. It has one entry for each
// live object, in order of address, and finds an object's entry by counting the marks before it.
// That needs no hashing and no empty slot.
#ifndef GANGWAY_GC_Z_FORWARDING_TABLE_H_
#define GANGWAY_GC_Z_FORWARDING_TABLE_H_

#include <bit>
#include <cstdint>
#include <memory>
#include <span>

#include "base/mutex.h"
#include "gc/core/space/mark_bitmap.h"

namespace gangway::gc {

class ForwardingTable {
 public:
  // The most that Create takes for a region.
  static size_t MaxBytes(const Region& region);
  // Lays the table out in the zeroed memory at `arena`, and advances that. Null if the VM's limit
  // leaves no room for it.
  static std::unique_ptr<ForwardingTable> Create(Region& region, const MarkBitmap& marks,
                                                 const RegionTable& regions, MemoryAccount& account,
                                                 char*& arena);
  ~ForwardingTable() { account_.Release(charge_, MemoryUse::kCollector); }

  Region& region() const { return region_; }

  // An entry is null until the object has moved, and is set by CAS.
  Object** EntryOf(const Object* old_address) {
    const auto bit =
        static_cast<size_t>(reinterpret_cast<const char*>(old_address) - region_.bottom) /
        kObjectAlignment;
    const Group& group = groups_[bit / kGroupBits];
    return &entries_[group.first_entry +
                     CountBits(group.marks & ((uint32_t{1} << (bit % kGroupBits)) - 1))];
  }

  // Calls `visit(old_address, entry)` in order of address, until it returns false.
  template <typename Visit>
  bool ForEach(Visit visit) {
    Object** entry = entries_;
    char* start = region_.bottom;
    for (const Group& group : groups_) {
      for (uint32_t bits = group.marks; bits != 0; bits &= bits - 1) {
        if (!visit(ObjectAt(start + static_cast<size_t>(std::countr_zero(bits)) * kObjectAlignment),
                   entry++))
          return false;
      }
      start += kGroupBits * kObjectAlignment;
    }
    return true;
  }

  // Shared while copying out of the region, and exclusive to free or compact it.
  SharedMutex mutex{LockRank::kForwardingTable};
  // Whether every entry is set, and the region has been freed or compacted.
  bool done ABSL_GUARDED_BY(mutex) = false;

 private:
  static constexpr size_t kGroupBits = 32;
  struct Group {
    uint32_t marks;
    uint32_t first_entry;
  };

  ForwardingTable(Region& region, MemoryAccount& account) : region_(region), account_(account) {}

  // Without a popcount instruction in the baseline, std::popcount is a call.
  static uint32_t CountBits(uint32_t bits) {
    bits -= (bits >> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
    return (((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101) >> 24;
  }

  Region& region_;
  MemoryAccount& account_;
  size_t charge_ = 0;
  std::span<Group> groups_;
  Object** entries_ = nullptr;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_Z_FORWARDING_TABLE_H_
