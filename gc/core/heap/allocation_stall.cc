#include "gc/core/heap/allocation_stall.h"

#include "base/os/threads.h"

namespace gangway::gc {

AllocationStall::AllocationStall(CollectedHeap& heap, const char* collector)
    : heap_(heap),
      event_{.kind = EventKind::kAllocationStall,
             .collector = collector,
             .action = "Allocation Stall",
             .start_nanos = heap.log().Uptime(),
             .before = heap.Usage()} {}

AllocationStall::~AllocationStall() {
  event_.duration_nanos = heap_.log().Uptime() - event_.start_nanos;
  event_.after = heap_.Usage();
  heap_.log().Info("Allocation Stall (%s) %.3fms", CurrentThreadName().data(),
                   Millis(event_.duration_nanos));
  heap_.host().OnEvent(event_);
}

}  // namespace gangway::gc
