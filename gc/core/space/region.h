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

// All zero is a region that has never been committed.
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
  // Of the marked objects that start here, once a marking has finished.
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
