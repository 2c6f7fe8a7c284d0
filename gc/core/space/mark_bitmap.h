// The marks of a marking: one bit for each word of the heap, which is set at the first word of a
// marked object. The bitmap must be clear when a marking begins.
//
// A marking judges only the snapshot, that is, the objects that existed when it began. In each
// region those lie below the top at mark start (TAMS). Whatever lies above was allocated later, and
// counts as live without a mark.
#ifndef GANGWAY_GC_CORE_SPACE_MARK_BITMAP_H_
#define GANGWAY_GC_CORE_SPACE_MARK_BITMAP_H_

#include <bit>
#include <cstddef>
#include <cstdint>

#include "base/atomics.h"
#include "gc/core/space/object_model.h"
#include "gc/core/space/region_table.h"
#include "gc/object.h"

namespace gangway::gc {

class MarkBitmap {
 public:
  static constexpr size_t kBitsPerWord = 64;

  explicit MarkBitmap(RegionTable& regions) : regions_(regions) {}

  SideTable& table() { return table_; }
  uint64_t* words() const { return reinterpret_cast<uint64_t*>(table_.bytes); }

  bool IsMarked(const void* object) const {
    const size_t bit = BitOf(object);
    return ((LoadRelaxed(words() + bit / kBitsPerWord) >> (bit % kBitsPerWord)) & 1) != 0;
  }
  // Whether the object was there when the marking began.
  bool InSnapshot(Object* object) const {
    return AddressOf(object) < LoadRelaxed(&regions_.Of(object).tams);
  }
  bool IsLive(Object* object) const { return !InSnapshot(object) || IsMarked(object); }

  // True if this call set the bit. `shared` says that other threads mark too.
  bool TryMark(const void* object, bool shared) {
    const size_t bit = BitOf(object);
    uint64_t* word = words() + bit / kBitsPerWord;
    const uint64_t mask = uint64_t{1} << (bit % kBitsPerWord);
    const uint64_t before = LoadRelaxed(word);
    if ((before & mask) != 0) return false;
    if (shared) return (__atomic_fetch_or(word, mask, __ATOMIC_RELAXED) & mask) == 0;
    StoreRelaxed(word, before | mask);
    return true;
  }

  // No other thread may be writing the same word of the bitmap.
  void Unmark(const void* object) {
    const size_t bit = BitOf(object);
    words()[bit / kBitsPerWord] &= ~(uint64_t{1} << (bit % kBitsPerWord));
  }

  // Calls `visit(Object*)` for each marked object that starts below the region's TAMS.
  template <typename Visit>
  [[gnu::always_inline]] void ForEachMarked(const Region& region, Visit&& visit) const {
    constexpr size_t kBytesPerWord = kBitsPerWord * kObjectAlignment;
    const uint64_t* word = words() + BitOf(region.bottom) / kBitsPerWord;
    for (char *start = region.bottom, *end = region.tams; start < end; start += kBytesPerWord) {
      for (uint64_t bits = LoadRelaxed(word++); bits != 0; bits &= bits - 1) {
        visit(ObjectAt(start + static_cast<size_t>(std::countr_zero(bits)) * kObjectAlignment));
      }
    }
  }

  // The first marked address in [from, limit), or else `limit`.
  char* NextMarked(const char* from, char* limit) const {
    const size_t end = BitOf(limit);
    for (size_t bit = BitOf(from); bit < end; bit = (bit / kBitsPerWord + 1) * kBitsPerWord) {
      const uint64_t rest = LoadRelaxed(words() + bit / kBitsPerWord) >> (bit % kBitsPerWord);
      if (rest == 0) continue;
      bit += static_cast<size_t>(std::countr_zero(rest));
      return bit < end ? regions_.base() + bit * kObjectAlignment : limit;
    }
    return limit;
  }

  // Sets the bit of every word in a range that no other thread marks.
  void MarkRange(const char* start, const char* end);
  // Takes the snapshot: sets each region's TAMS to its top.
  void BeginMarking();
  void Clear(Region& region);
  void ClearAll();

 private:
  size_t BitOf(const void* address) const { return regions_.OffsetOf(address) / kObjectAlignment; }

  RegionTable& regions_;
  SideTable table_{.shift = 6};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_MARK_BITMAP_H_
