#ifndef GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_
#define GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_

#include <vector>

#include "gc/core/concurrent/cycle.h"

namespace gangway::gc {

// After a marking, frees the regions in which nothing lives. Returns those
// worth emptying, the sparsest first.
std::vector<Region*> SweepAndSelect(CollectedHeap& heap, const Cycle& cycle);

// In a pause: the regions that must stay where they are, because a thread may hold
// the address of an array there. They are those that such a thread's roots refer to.
std::vector<Region*> PinnedRegions(CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_
