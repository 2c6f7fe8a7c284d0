#include "gc/core/space/mark_bitmap.h"

#include <algorithm>
#include <cstring>

namespace gangway::gc {

void MarkBitmap::MarkRange(const char* start, const char* end) {
  for (size_t bit = BitOf(start), last = BitOf(end); bit < last;) {
    const size_t count = std::min(last - bit, kBitsPerWord - bit % kBitsPerWord);
    words()[bit / kBitsPerWord] |= ~uint64_t{0} >> (kBitsPerWord - count) << (bit % kBitsPerWord);
    bit += count;
  }
}

void MarkBitmap::BeginMarking() {
  for (Region& region : regions_.all()) {
    region.tams = region.has_objects() ? region.top : region.bottom;
    region.has_marks = region.tams != region.bottom && region.kind != RegionKind::kHumongousTail;
    region.marked_bytes = 0;
    region.needs_rescan = false;
  }
}

void MarkBitmap::Clear(Region& region) {
  if (!region.has_marks) return;
  region.has_marks = false;
  const auto offset = static_cast<size_t>(&region - &regions_.at(0)) << regions_.region_shift();
  std::memset(table_.bytes + (offset >> table_.shift), 0, regions_.region_bytes() >> table_.shift);
}

void MarkBitmap::ClearAll() {
  for (Region& region : regions_.all()) Clear(region);
}

}  // namespace gangway::gc
