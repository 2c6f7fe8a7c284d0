// A region is the unit in which every collector commits, fills and frees the heap. All regions of a
// heap have one size. Objects are laid in one after another, from `bottom` up to `top`. An object
// of more than half a region is humongous, and gets a series of adjacent regions to itself.
//
// A region's kind changes only like this:
//
//   kFree -> kEden, kSurvivor or kOld -> kFree
//   kEden or kSurvivor -> kOld                   (in a pause of G1's)
//   kFree -> kClaimed -> kHumongousStart or kHumongousTail -> kFree
//   kClaimed -> kFree                            (if the allocation is cancelled)
#ifndef GANGWAY_GC_CORE_SPACE_REGION_H_
#define GANGWAY_GC_CORE_SPACE_REGION_H_

#include <cstddef>
#include <cstdint>

#include "base/atomics.h"

namespace gangway::gc {

enum class RegionKind : uint8_t {
  kFree,
  // Taken for a humongous object that is still being cleared. Pauses ignore it.
  kClaimed,
  kEden,
  kSurvivor,
  // Also the ordinary region of a collector without generations.
  kOld,
  kHumongousStart,
  kHumongousTail,
  // Holds the boot image, whose objects never move and may straddle regions.
  kBoot,
};

// Memory taken from a region; empty if there was none.
struct Block {
  char* start = nullptr;
  size_t bytes = 0;
  bool zeroed = false;

  explicit operator bool() const { return start != nullptr; }
};

// A Region whose bytes are all zero is free, and has never been committed.
struct Region {
  size_t used() const { return static_cast<size_t>(LoadRelaxed(&top) - bottom); }
  bool is_young() const { return kind == RegionKind::kEden || kind == RegionKind::kSurvivor; }
  bool is_regular() const { return is_young() || kind == RegionKind::kOld; }
  bool is_humongous() const {
    return kind == RegionKind::kHumongousStart || kind == RegionKind::kHumongousTail;
  }
  bool has_objects() const { return kind > RegionKind::kClaimed; }

  // Bumps `top` without a lock, by as much of `desired` as there is, but no less than `minimum`.
  Block Allocate(size_t minimum, size_t desired) {
    for (char* start = LoadRelaxed(&top);;) {
      const auto room = static_cast<size_t>(end - start);
      if (room < minimum) return {};
      const size_t bytes = room < desired ? room : desired;
      char* found = CompareAndSwap(&top, start, start + bytes);
      if (found == start) return {.start = start, .bytes = bytes, .zeroed = zeroed};
      start = found;
    }
  }

  char* bottom;
  char* top;
  char* end;
  // Top at mark start: what lies above counts as live, and is not traced.
  char* tams;
  // The size of the marked objects that start here. It is valid once a marking has finished.
  size_t marked_bytes;
  uint32_t index;
  // For a humongous region, the index of the one where its object starts.
  uint32_t head;
  RegionKind kind;
  bool committed;
  // Nothing has been written above `top` since the region was committed.
  bool zeroed;
  // Its part of the mark bitmap needs clearing.
  bool has_marks;
  // A full mark stack dropped an object that starts here.
  bool needs_rescan;
  // An object here could not be copied, and is forwarded to itself.
  bool holds_failed_copies;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_REGION_H_
