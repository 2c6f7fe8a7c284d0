// The full collection of G1 and Shenandoah: it slides the marked objects of the whole heap
// together, in one pause and in parallel. It needs no free region.
//
// Headers hold no forwarding address. A first pass plans: it sets the mark bit of every word of a
// live object, and notes for each word of the bitmap where the objects under it will go. An
// object's new address is that place plus the number of set bits before it. Since this needs
// nothing from the object itself, one further pass can both update references and move objects, in
// any order.
//
// Each worker claims regions in rising order, and slides objects only within that chain of its own,
// so no worker overwrites another's objects. Humongous and boot objects stay where they are.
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
  // The shift of the SideTable that the heap must reserve for the compactor.
  static constexpr int kTableShift = 7;

  // `offsets`, unless null, is kept true of the regions that are filled.
  Compactor(CollectedHeap& heap, const SideTable& table, const BlockOffsetTable* offsets);

  // Returns the bytes moved. Afterwards each regular region is kOld or free, and the bitmap is
  // clear. A last resort uses only one worker, so that no more than one region is left partly
  // empty.
  size_t Run(bool last_resort);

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
  void ApplyNewTops(const Chain& chain);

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
