#ifndef GANGWAY_GC_G1_REBUILD_H_
#define GANGWAY_GC_G1_REBUILD_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/core/mark/stop_condition.h"
#include "gc/core/space/region.h"
#include "gc/g1/remembered_set.h"
#include "gc/object.h"

namespace gangway::gc {

class G1CollectedHeap;

// The pass over old objects between remark and cleanup. It replaces dead ones
// with fillers, after which nothing reads their shapes or dangling fields. And
// it fills the remembered sets of the new candidates; references stored after
// remark are the barrier's.
class RebuildAndScrub {
 public:
  explicit RebuildAndScrub(G1CollectedHeap& heap) : heap_(heap) {}

  // In the remark pause.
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
