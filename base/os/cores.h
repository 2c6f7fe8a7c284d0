// Which cores a thread may run on, and waiting without leaving one.
#ifndef GANGWAY_BASE_OS_CORES_H_
#define GANGWAY_BASE_OS_CORES_H_

#include <sched.h>

#include <cstdint>

#include "base/os/clock.h"

namespace gangway {

// The calling thread's cores, as if it were in no OffCore.
cpu_set_t AllowedCores();
uint32_t ProcessorCount();

// Keeps the calling thread off one core, unless it has no other. A kernel may put two busy threads
// on one core while another is idle, and each then stands still for milliseconds at a time.
class OffCore {
 public:
  explicit OffCore(int core);
  OffCore(const OffCore&) = delete;
  OffCore& operator=(const OffCore&) = delete;
  ~OffCore();

  // Whether the calling thread is in one, which a thread that it starts must not inherit.
  static bool IsInForce();

 private:
  cpu_set_t allowed_;
};

// For what is likely to come about sooner than a sleeper would wake. False if it did not.
template <typename Condition>
bool SpinUntil(int64_t at_most_nanos, Condition condition) {
  for (const int64_t end = NowNanos() + at_most_nanos; !condition();) {
    if (NowNanos() >= end) return false;
    for (int i = 0; i < 8; ++i) __builtin_ia32_pause();
  }
  return true;
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_CORES_H_
