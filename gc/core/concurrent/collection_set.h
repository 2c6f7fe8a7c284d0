// Chooses the regions that a cycle of Shenandoah or ZGC will empty, which are its collection set.
#ifndef GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_
#define GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_

#include <vector>

#include "gc/core/concurrent/effort.h"
#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// After a marking, frees the regions in which nothing lives. Returns those
// worth emptying, the sparsest first.
std::vector<Region*> SweepAndSelect(CollectedHeap& heap, size_t live_bytes, Effort effort);

// Returns the regions that must stay where they are, because a thread in a critical section may
// hold the address of an array there. They are the regions of all arrays that such a thread's roots
// refer to. The world must be stopped.
std::vector<Region*> PinnedRegions(CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_COLLECTION_SET_H_
