// The concurrent pass over the old objects between Remark and Cleanup. It has two jobs.
//
// It scrubs: it replaces dead objects with fillers, after which nothing reads their dangling fields
// or their shapes, so unloaded classes can be freed. And it builds the remembered sets of the new
// candidates. It only has to find the references that existed at Remark, since the barrier reports
// those stored later.
#ifndef GANGWAY_GC_G1_REBUILD_H_
#define GANGWAY_GC_G1_REBUILD_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/core/space/region.h"
#include "gc/g1/remembered_set.h"
#include "gc/object.h"
#include "gc/workgang/stop_condition.h"

namespace gangway::gc {

class G1CollectedHeap;

class RebuildAndScrub {
 public:
  explicit RebuildAndScrub(G1CollectedHeap& heap) : heap_(heap) {}

  // Lists the ranges to visit. Call it in the Remark pause.
  void Plan(bool has_candidates);
  // False if it stopped first; the next call goes on from there.
  bool Run(StopCondition stop);
  void Abandon() { ranges_.clear(); }

 private:
  struct Range {
    const Region* region;
    char* cursor;
    char* end;
  };

  // Does a short step of the range, after which the heap is fit for a pause.
  void Advance(Range& range, FromCardCache& cache);
  void Record(Object* object, char* low, char* high, FromCardCache& cache);

  G1CollectedHeap& heap_;
  bool has_candidates_ = false;
  std::vector<Range> ranges_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_REBUILD_H_
