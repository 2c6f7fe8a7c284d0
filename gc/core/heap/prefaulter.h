// Commits and touches free regions before a collection needs them. The page fault of a first touch
// can cost as much as copying the objects that will lie there, so it must not fall in a pause. A
// large heap has a thread that works ahead, and mutators do whatever is left themselves.
#ifndef GANGWAY_GC_CORE_HEAP_PREFAULTER_H_
#define GANGWAY_GC_CORE_HEAP_PREFAULTER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "gc/core/heap/collected_heap.h"
#include "gc/workgang/background_thread.h"

namespace gangway::gc {

class Prefaulter {
 public:
  explicit Prefaulter(CollectedHeap& heap)
      : heap_(heap),
        thread_("GC Prefault", heap.account(), heap.host().cpu(), [this] { return Step(); }) {}

  // Asks for `count` free regions to be ready. For a running mutator; it reaches no safepoint.
  void EnsureReady(size_t count);
  void Stop() { thread_.Stop(); }

 private:
  int64_t Step();

  CollectedHeap& heap_;
  std::atomic<size_t> wanted_{0};
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_PREFAULTER_H_
