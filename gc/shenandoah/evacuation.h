// The second half of a Shenandoah cycle. An object of the collection set has one
// of three headers, and only a CAS takes it out of the first:
//
//   shape, hash, lock       not yet moved, and no mutator has its address
//   new address | 3         moved; the old copy is never written again
//   shape, hash, lock | 4   there was no room, so it is its own new copy
//
// Only what existed when evacuation began, and the copies, can refer to old copies.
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
  void Select(Cycle& cycle);
  // False if nothing is to move.
  bool Start();
  bool EvacuateAll(Cycle& cycle, StopCondition stop);
  void StartUpdating();
  bool UpdateReferences(Cycle& cycle, StopCondition stop);
  // Once no barrier looks at the collection set.
  void Reclaim();

 private:
  using Field = NarrowReference::Field;
  // A region's objects below `top`, whose references must be updated.
  struct Extent {
    Region* region;
    char* top;
  };

  uint8_t& StateOf(const Region& region) const { return heap_.regions().states()[region.index]; }
  void Update(const Extent& extent) const;
  void UpdateRoots() const;

  ConcurrentHeap& heap_;
  std::vector<Region*> collection_set_;
  std::vector<Extent> extents_;
  SequentialSubTasksDone claims_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SHENANDOAH_EVACUATION_H_
