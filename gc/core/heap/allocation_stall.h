// Reports the time for which a mutator had to wait for a collection to free memory.
#ifndef GANGWAY_GC_CORE_HEAP_ALLOCATION_STALL_H_
#define GANGWAY_GC_CORE_HEAP_ALLOCATION_STALL_H_

#include "gc/core/heap/collected_heap.h"
#include "gc/events.h"

namespace gangway::gc {

// Declare one for the length of the wait. The destructor logs the stall, and sends the host an
// event.
class AllocationStall {
 public:
  AllocationStall(CollectedHeap& heap, const char* collector);
  AllocationStall(const AllocationStall&) = delete;
  AllocationStall& operator=(const AllocationStall&) = delete;
  ~AllocationStall();

 private:
  CollectedHeap& heap_;
  Event event_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_ALLOCATION_STALL_H_
