// Measures the processor time of one Java thread, which may run on several OS threads in its life.
#ifndef GANGWAY_BASE_OS_CPU_CLOCK_H_
#define GANGWAY_BASE_OS_CPU_CLOCK_H_

#include <cstdint>
#include <ctime>

namespace gangway {

// Only the Java thread itself starts and stops its clock, and only while it is running. Other
// threads may therefore read the clock while the world is stopped.
class CpuClock {
 public:
  // Between Start and Stop, the calling OS thread's time is counted. Each does nothing if it is
  // called twice in a row.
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
