#ifndef GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
#define GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_

#include <condition_variable>
#include <cstdint>
#include <mutex>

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
    std::unique_lock lock(mutex_);
    if (aborted_) return false;
    const uint64_t round = round_;
    if (++entered_ == workers_) {
      entered_ = 0;
      ++round_;
      changed_.notify_all();
    }
    changed_.wait(lock, [&] { return round_ != round || aborted_; });
    return round_ != round;
  }

  void Abort() {
    std::lock_guard lock(mutex_);
    aborted_ = true;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  uint32_t workers_ = 0;
  uint32_t entered_ = 0;
  uint64_t round_ = 0;
  bool aborted_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_BARRIER_SYNC_H_
