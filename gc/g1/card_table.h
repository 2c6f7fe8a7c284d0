// G1's cards, the two queues of dirty ones, and the way from a card to the fields that lie on it.
// card.h says what a card's bits mean.
#ifndef GANGWAY_GC_G1_CARD_TABLE_H_
#define GANGWAY_GC_G1_CARD_TABLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/atomics.h"
#include "gc/core/heap/pointer_queue.h"
#include "gc/core/space/block_offset_table.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/core/space/object_model.h"
#include "gc/core/space/region_table.h"
#include "gc/g1/card.h"

namespace gangway::gc {

static_assert(kCardShift == BlockOffsetTable::kShift);

class CardTable {
 public:
  using Field = NarrowReference::Field;

  CardTable(RegionTable& regions, const ObjectModel& model, MemoryAccount& account)
      : regions_(regions), model_(model), young_queue_(account), dirty_queue_(account) {}

  SideTable& card_table() { return cards_; }
  SideTable& offset_table() { return offsets_; }
  BlockOffsetTable offsets() const { return {regions_.base(), offsets_.bytes}; }

  // Cards first dirtied by a reference to a young object. Refining them would
  // gain nothing, so they wait for the pause.
  PointerQueueSet& young_queue() { return young_queue_; }
  // Cards first dirtied by a reference into a tracked region.
  PointerQueueSet& dirty_queue() { return dirty_queue_; }
  size_t queued() const { return young_queue_.size() + dirty_queue_.size(); }

  uintptr_t bias() const {
    return reinterpret_cast<uintptr_t>(cards_.bytes) -
           (reinterpret_cast<uintptr_t>(regions_.base()) >> kCardShift);
  }
  uint8_t* at(CardIndex index) const { return cards_.bytes + index; }
  CardIndex IndexOfCard(const void* card) const {
    return static_cast<CardIndex>(static_cast<const uint8_t*>(card) - cards_.bytes);
  }
  CardIndex IndexOf(const void* address) const {
    return static_cast<CardIndex>(regions_.OffsetOf(address) >> kCardShift);
  }
  char* StartOf(CardIndex index) const { return regions_.base() + (size_t{index} << kCardShift); }
  Region& RegionOf(CardIndex index) const { return regions_.Of(StartOf(index)); }

  void SetAll(const Region& region, uint8_t value) const {
    std::memset(at(IndexOf(region.bottom)), value, regions_.region_bytes() >> kCardShift);
  }

  // Notes that a card holds a reference to a young object.
  void DirtyYoung(CardIndex index, PointerBuffer*& buffer) {
    if (__atomic_fetch_or(at(index), kYoungBit, __ATOMIC_SEQ_CST) == kCleanCard) {
      young_queue_.Enqueue(buffer, at(index));
    }
  }

  // Fetching takes two steps, since the tables say where a card's first object starts.
  // GCC deletes a call that does nothing but prefetch, unless it is inlined.
  [[gnu::always_inline]] void PrefetchEntries(CardIndex index) const {
    __builtin_prefetch(offsets_.bytes + index);
    __builtin_prefetch(at(index), 1);
  }
  [[gnu::always_inline]] void PrefetchObjects(CardIndex index) const {
    constexpr size_t kLineBytes = 64;
    const char* start = StartOf(index);
    __builtin_prefetch(start - LoadRelaxed(offsets_.bytes + index) * kObjectAlignment);
#pragma GCC unroll 4
    for (size_t i = 0; i < kCardBytes; i += kLineBytes) __builtin_prefetch(start + i);
  }

  // Visits the reference fields on a card, up to `top`. The card lies in an old, humongous or boot
  // region.
  template <typename Visit>
  [[gnu::always_inline]] void ForEachField(CardIndex index, const Region& region, char* top,
                                           Visit&& visit) const {
    char* low = StartOf(index);
    char* high = std::min(low + kCardBytes, top);
    char* address =
        region.is_humongous() ? regions_.at(region.head).bottom : offsets().ObjectCovering(low);
    while (address < high) {
      const Shape& shape = model_.ShapeOf(ObjectAt(address));
      ObjectModel::ForEachFieldIn<Field>(ObjectAt(address), shape, low, high, visit);
      address += ObjectModel::SizeOf(ObjectAt(address), shape);
    }
  }

 private:
  RegionTable& regions_;
  const ObjectModel model_;
  SideTable cards_{.shift = kCardShift};
  SideTable offsets_{.shift = kCardShift};
  PointerQueueSet young_queue_;
  PointerQueueSet dirty_queue_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_CARD_TABLE_H_
