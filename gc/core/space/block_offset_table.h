// Finds the object that covers the first word of any 256-byte block of the heap. G1 needs that to
// scan a dirty card, since a card can begin in the middle of an object.
//
// The table has one byte for each block. An entry below kFar says how many words before the block
// the object starts. The entry kFar + n says to look again 2^n blocks earlier, so even a long array
// takes only a few steps.
#ifndef GANGWAY_GC_CORE_SPACE_BLOCK_OFFSET_TABLE_H_
#define GANGWAY_GC_CORE_SPACE_BLOCK_OFFSET_TABLE_H_

#include <bit>
#include <cstddef>
#include <cstdint>

#include "gc/core/space/object_model.h"
#include "gc/object.h"

namespace gangway::gc {

class BlockOffsetTable {
 public:
  static constexpr int kShift = 8;

  BlockOffsetTable(char* base, uint8_t* entries) : base_(base), entries_(entries) {}

  // Every object and filler of a region must be recorded.
  void Record(const char* start, const char* end) const {
    const auto offset = static_cast<size_t>(start - base_);
    const size_t first = (offset + (1 << kShift) - 1) >> kShift;
    for (size_t block = first; base_ + (block << kShift) < end; ++block) {
      const size_t words = ((block << kShift) - offset) / kObjectAlignment;
      entries_[block] =
          static_cast<uint8_t>(words < kFar ? words : kFar + std::bit_width(block - first) - 1);
    }
  }

  char* ObjectCovering(const char* block_start) const {
    size_t block = static_cast<size_t>(block_start - base_) >> kShift;
    while (entries_[block] >= kFar) block -= size_t{1} << (entries_[block] - kFar);
    return base_ + (block << kShift) - entries_[block] * kObjectAlignment;
  }

  // Covers a dead range with a filler.
  void Fill(char* start, const char* end) const {
    ObjectModel::Fill(start, end);
    Record(start, end);
  }

 private:
  static constexpr size_t kFar = 224;

  char* base_;
  uint8_t* entries_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_BLOCK_OFFSET_TABLE_H_
