// The second half of a Shenandoah cycle: it copies the live objects out of the collection set,
// updates every reference to them, and frees those regions.
//
// Mutators and workers may race to copy an object. Its header decides the winner. It has one of
// three forms, and only a CAS takes it out of the first:
//
//   shape, hash, lock                   not yet moved, and no mutator has its address
//   new address | kForwarded            moved; the old copy is never written again
//   shape, hash, lock | kSelfForwarded  there was no room, so it is its own new copy
//
// A mutator never stores a reference to an old copy. So only the objects that existed when the
// evacuation began, and the copies, need their references updated.
#ifndef GANGWAY_GC_SHENANDOAH_EVACUATION_H_
#define GANGWAY_GC_SHENANDOAH_EVACUATION_H_

#include <vector>

#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/workgang/sub_tasks.h"

namespace gangway::gc {

class Evacuation {
 public:
  explicit Evacuation(ConcurrentHeap& heap) : heap_(heap) {}

  // The one new copy of an object in the collection set, made now if there is none.
  Object* Evacuate(Object* object, CopySpace::Buffer* buffer);

  // The steps of a cycle, in order. Start and StartUpdating are for pauses.
  void Select(Cycle& cycle, Effort effort);
  // False if nothing is to move.
  bool Start();
  bool EvacuateAll(Cycle& cycle, StopCondition stop);
  void StartUpdating();
  bool UpdateReferences(Cycle& cycle, StopCondition stop);
  // Frees the collection set. No barrier may be looking at it any more.
  void Reclaim();

 private:
  using Field = NarrowReference::Field;
  // A region's objects below `top`, whose references must be updated.
  struct UpdateRange {
    Region* region;
    char* top;
  };

  // A region's state is 1 while it is in the collection set, and otherwise 0.
  uint8_t& StateOf(const Region& region) const { return heap_.regions().states()[region.index]; }
  void Update(const UpdateRange& range) const;
  void UpdateRoots() const;

  ConcurrentHeap& heap_;
  std::vector<Region*> collection_set_;
  std::vector<UpdateRange> update_ranges_;
  SequentialSubTasksDone claims_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SHENANDOAH_EVACUATION_H_
