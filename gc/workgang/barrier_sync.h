#ifndef GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
#define GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_

#include <cstdint>

#include "base/mutex.h"

namespace gangway::gc {

// Nobody leaves until all have entered; then it can be entered again.
class WorkGangBarrierSync {
 public:
  // Also forgets an abort. Nobody may be waiting.
  void SetWorkers(uint32_t workers) {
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
  uint32_t workers_ = 0;
  uint32_t entered_ = 0;
  uint64_t round_ = 0;
  bool aborted_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
