// Counts a VM's threads: for the host's limit, for the launcher's wait at the end of `main`, and
// for the management beans. All of it is thread-safe.
#ifndef GANGWAY_RUNTIME_THREAD_THREAD_CENSUS_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_CENSUS_H_

#include <atomic>
#include <cstdint>

#include "runtime/thread/sync/wait_queue.h"

namespace gangway {

class ThreadCensus {
 public:
  // Guest threads are those that the guest has started. The limit is set before any is.
  void set_guest_limit(uint32_t limit) { guest_limit_ = limit; }
  uint32_t guest_limit() const { return guest_limit_; }
  uint32_t guest_threads() const { return guests_; }
  // False if that passes the limit. It is counted all the same, until RemoveGuestThread.
  [[nodiscard]] bool AddGuestThread() { return ++guests_ <= guest_limit_; }
  void RemoveGuestThread() {
    GW_ASSERT(guests_ > 0);
    --guests_;
  }

  // User threads are the guest threads that are not daemons.
  void AddUserThread() { ++users_; }
  void RemoveUserThread() {
    GW_ASSERT(users_ > 0);
    if (--users_ == 0) last_user_ended_.WakeAll();
  }
  // False once the waiting thread is terminated.
  [[nodiscard]] bool AwaitUserThreads(JavaThread& thread) {
    return last_user_ended_.WaitUntil(thread, [this] { return users_ == 0; });
  }

  // Live threads are all that have a java.lang.Thread, the host's included.
  void AddLiveThread() {
    ++ever_live_;
    const int32_t live = ++live_;
    for (int32_t peak = peak_; peak < live;) peak_.compare_exchange_weak(peak, live);
  }
  void RemoveLiveThread() {
    GW_ASSERT(live_ > 0);
    --live_;
  }
  int64_t threads_ever_live() const { return ever_live_; }
  int32_t peak_live_threads() const { return peak_; }
  void ResetPeak() { peak_ = live_.load(); }

  // Keeps what an ending thread has used, so that the VM's totals never fall.
  void AddUsageOf(const JavaThread& ending) {
    ended_allocated_bytes_ += ending.allocated_bytes();
    ended_cpu_nanos_ += ending.cpu.clock.TotalNanos();
  }
  const std::atomic<uint64_t>& bytes_allocated_by_ended_threads() const {
    return ended_allocated_bytes_;
  }
  const std::atomic<int64_t>& cpu_nanos_of_ended_threads() const { return ended_cpu_nanos_; }

 private:
  std::atomic<uint32_t> guests_{0};
  uint32_t guest_limit_ = UINT32_MAX;
  std::atomic<int32_t> users_{0};
  WaitQueue last_user_ended_;
  std::atomic<int32_t> live_{0};
  std::atomic<int32_t> peak_{0};
  std::atomic<int64_t> ever_live_{0};
  std::atomic<uint64_t> ended_allocated_bytes_{0};
  std::atomic<int64_t> ended_cpu_nanos_{0};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_CENSUS_H_
