#ifndef GANGWAY_RUNTIME_THREAD_CPU_CLOCK_H_
#define GANGWAY_RUNTIME_THREAD_CPU_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace gangway {

// The processor time that an OS thread has spent on one Java thread. Any thread may read it.
class CpuClock {
 public:
  static CpuClock OfCaller();
  // The calling OS thread is about to run another Java thread.
  static void RestartCaller();

  // Zero if the clock is unset, or its OS thread has ended.
  int64_t TotalNanos() const;
  int64_t UserNanos() const;

 private:
  clockid_t id_ = 0;
  int64_t earlier_total_ = 0;
  int64_t earlier_user_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_CPU_CLOCK_H_
