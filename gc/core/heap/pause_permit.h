// The right to stop the world for a collection, which one thread holds at a time.
//
// It is separate from the Pause itself so that a thread can make several pauses in a row, or decide
// that none is needed any more, without another collection coming in between. It is not a Mutex,
// because its holder reaches safepoints, can lend it to another thread, and may give up waiting for
// it.
#ifndef GANGWAY_GC_CORE_HEAP_PAUSE_PERMIT_H_
#define GANGWAY_GC_CORE_HEAP_PAUSE_PERMIT_H_

#include <cstdint>

#include "gc/core/heap/collected_heap.h"
#include "gc/mutator.h"

namespace gangway::gc {

// A mutator counts as stopped while it waits for the permit. A collector's thread passes null for
// `self`. Except in the mode kWait, check held() afterwards.
class PausePermit {
 public:
  enum class Mode : uint8_t {
    kWait,
    // Does not wait, and goes without if another thread holds it.
    kIfFree,
    // Waits, but goes without once Host::IsCancelled. It is only for a mutator.
    kUnlessCancelled,
    // If another thread holds it, waits until that one lets go or Host::IsCancelled, and goes
    // without. Threads that run out of memory together thus cause one pause. It is only for a
    // mutator.
    kIfFreeElseAwaitRelease,
  };

  PausePermit(CollectedHeap& heap, Mutator* self, Mode mode = Mode::kWait);
  PausePermit(const PausePermit&) = delete;
  PausePermit& operator=(const PausePermit&) = delete;
  ~PausePermit();

  bool held() const { return held_; }
  CollectedHeap& heap() const { return heap_; }
  Mutator* self() const { return self_; }
  // Call this before lending the permit. Its pauses are then made by a collector's thread, or by a
  // mutator that is in a BlockingScope.
  void ForgetMutator() { self_ = nullptr; }

 private:
  CollectedHeap& heap_;
  Mutator* self_;
  bool held_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_PAUSE_PERMIT_H_
