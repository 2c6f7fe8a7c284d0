// Parallel sliding compaction of a marked heap with narrow references.
//
// Headers hold no forwarding address. Planning sets the mark bit of every live
// word, and notes for each bitmap word where its first live word will go; an
// object's new address is that plus a count of bits. So one further pass can
// both update references and move objects, in any order.
//
// Each worker claims regions in rising order and slides them into one another,
// so no object is overwritten by another worker. Humongous and boot objects stay.
#ifndef GANGWAY_GC_CORE_COMPACT_COMPACTOR_H_
#define GANGWAY_GC_CORE_COMPACT_COMPACTOR_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/core/heap/collected_heap.h"
#include "gc/core/space/block_offset_table.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/workgang/sub_tasks.h"

namespace gangway::gc {

class Compactor {
 public:
  // Of the side table that the heap must reserve for it.
  static constexpr int kTableShift = 7;

  // `offsets`, unless null, is kept true of the regions that are filled.
  Compactor(CollectedHeap& heap, const SideTable& table, const BlockOffsetTable* offsets);

  // Afterwards each regular region is kOld or free, and the bitmap is clear.
  // Each worker may leave one region part empty. Returns the bytes moved.
  size_t Run(uint32_t workers);

 private:
  using Field = NarrowReference::Field;
  enum class Root : uint8_t { kStacks, kStorage, kBoot };

  // The regions of one worker, and how full each will be.
  struct Chain {
    std::vector<Region*> regions;
    std::vector<char*> new_tops;
    size_t filling = 0;
    size_t moved_bytes = 0;
  };

  void Plan(Chain& chain, Region& region);
  Field Forward(Field bits) const;
  Object* Forward(Object* object) const;
  void UpdateFields(Object* object, const Shape& shape) const;
  void UpdateRoots();
  void UpdateBootObjects();
  void Move(Chain& chain, Region& region);
  void Settle(const Chain& chain);

  CollectedHeap& heap_;
  RegionTable& regions_;
  MarkBitmap& marks_;
  char* const base_;
  Field* const destinations_;
  const BlockOffsetTable* const offsets_;
  SubTasksDone<Root> roots_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_COMPACT_COMPACTOR_H_
