#ifndef GANGWAY_BASE_OS_CPU_CLOCK_H_
#define GANGWAY_BASE_OS_CPU_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace gangway {

// The processor time that OS threads have spent on one Java thread. That thread starts and stops
// it while running, so others may read it while the world is stopped.
class CpuClock {
 public:
  // Counts the calling OS thread's time from now on. Each does nothing if called twice.
  void Start();
  void Stop();

  int64_t TotalNanos() const;
  int64_t UserNanos() const;

 private:
  clockid_t id_ = 0;  // The OS thread's clock, or 0 while stopped.
  // Adding the OS thread's readings to these gives the answers.
  int64_t total_offset_ = 0;
  int64_t user_offset_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_CPU_CLOCK_H_
