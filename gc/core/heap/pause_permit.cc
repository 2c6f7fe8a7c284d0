#include "gc/core/heap/pause_permit.h"

#include <utility>

#include "base/mutex.h"
#include "gc/core/heap/blocking_scope.h"

namespace gangway::gc {

PausePermit::PausePermit(CollectedHeap& heap, Mutator* self, Mode mode) : heap_(heap), self_(self) {
  uint64_t releases = 0;
  {
    ScopedLock lock(heap.permit_mutex_);
    held_ = !std::exchange(heap.permit_taken_, true);
    releases = heap.permit_releases_;
  }
  if (held_ || mode == Mode::kIfFree) return;
  BlockingScope blocking(heap.host(), self);
  ScopedLock lock(heap.permit_mutex_);
  auto is_over = [&] {
    heap.permit_mutex_.AssertHeld();
    return mode == Mode::kIfFreeElseAwaitRelease ? heap.permit_releases_ != releases
                                                 : !heap.permit_taken_;
  };
  if (mode == Mode::kWait) {
    while (!is_over()) heap.permit_released_.Wait(heap.permit_mutex_);
  } else if (!WaitUnlessCancelled(heap.host(), *self, heap.permit_released_, heap.permit_mutex_,
                                  is_over)) {
    return;
  }
  if (mode != Mode::kIfFreeElseAwaitRelease) held_ = heap.permit_taken_ = true;
}

PausePermit::~PausePermit() {
  if (!held_) return;
  ScopedLock lock(heap_.permit_mutex_);
  heap_.permit_taken_ = false;
  ++heap_.permit_releases_;
  heap_.permit_released_.NotifyAll();
}

}  // namespace gangway::gc
