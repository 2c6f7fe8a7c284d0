// Lets a test hold a concurrent cycle just before a named phase, which makes a race with that phase
// repeatable.
#ifndef GANGWAY_GC_CORE_HEAP_BREAKPOINTS_H_
#define GANGWAY_GC_CORE_HEAP_BREAKPOINTS_H_

#include <string_view>

#include "base/mutex.h"

namespace gangway::gc {

class Breakpoints {
 public:
  // Lets the cycle run until it is about to begin `phase`; empty lets it run on.
  void RunTo(std::string_view phase) {
    ScopedLock lock(mutex_);
    wanted_ = phase;
    reached_ = false;
    changed_.NotifyAll();
  }
  void AwaitReached() {
    ScopedLock lock(mutex_);
    while (!reached_) changed_.Wait(mutex_);
  }

  // The cycle's thread calls this before each phase. It must be outside the SuspendibleSet, so that
  // pauses can go on while it is held.
  void At(std::string_view phase) {
    ScopedLock lock(mutex_);
    while (wanted_ == phase) {
      reached_ = true;
      changed_.NotifyAll();
      changed_.Wait(mutex_);
    }
  }

 private:
  Mutex mutex_{LockRank::kBreakpoints};
  CondVar changed_;
  std::string_view wanted_ ABSL_GUARDED_BY(mutex_);
  bool reached_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_BREAKPOINTS_H_
