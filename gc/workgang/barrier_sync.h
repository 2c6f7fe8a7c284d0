// A meeting point for the workers of a gang. Nobody leaves until all have entered, and then it can
// be entered again. Unlike std::barrier it can be aborted, which frees the waiters when one worker
// gives up.
#ifndef GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
#define GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_

#include <cstdint>

#include "base/mutex.h"

namespace gangway::gc {

class WorkGangBarrierSync {
 public:
  // Also forgets an abort. Nobody may be waiting.
  void SetWorkers(uint32_t workers) {
    ScopedLock lock(mutex_);
    workers_ = workers;
    entered_ = 0;
    aborted_ = false;
  }

  // False if the barrier was aborted before all had entered.
  [[nodiscard]] bool Enter() {
    ScopedLock lock(mutex_);
    if (aborted_) return false;
    const uint64_t round = round_;
    if (++entered_ == workers_) {
      entered_ = 0;
      ++round_;
      changed_.NotifyAll();
    }
    while (round_ == round && !aborted_) changed_.Wait(mutex_);
    return round_ != round;
  }

  void Abort() {
    ScopedLock lock(mutex_);
    aborted_ = true;
    changed_.NotifyAll();
  }

 private:
  Mutex mutex_{LockRank::kWorkerBarrier};
  CondVar changed_;
  uint32_t workers_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t entered_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t round_ ABSL_GUARDED_BY(mutex_) = 0;
  bool aborted_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
