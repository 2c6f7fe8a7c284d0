// Which cores a thread may run on, and waiting without leaving one.
#ifndef GANGWAY_BASE_OS_CORES_H_
#define GANGWAY_BASE_OS_CORES_H_

#include <sched.h>

#include <cstdint>

#include "base/os/clock.h"

namespace gangway {

// The cores that the calling thread may run on, leaving aside any AvoidCoreScope that it is in.
cpu_set_t AllowedCores();
uint32_t ProcessorCount();
// The core on which the calling thread is running just now.
inline int CurrentCore() { return sched_getcpu(); }

// Keeps the calling thread off one core, unless it has no other. A kernel may put two busy threads
// on one core while another is idle, and each then stands still for milliseconds at a time.
class AvoidCoreScope {
 public:
  explicit AvoidCoreScope(int core);
  AvoidCoreScope(const AvoidCoreScope&) = delete;
  AvoidCoreScope& operator=(const AvoidCoreScope&) = delete;
  ~AvoidCoreScope();

  // Whether the calling thread is in such a scope. A thread that it starts must not inherit the
  // restriction.
  static bool IsInForce();

 private:
  cpu_set_t allowed_;
};

// Waits without sleeping, for a condition that is likely to hold sooner than a sleeping thread
// would wake. False if the time ran out first.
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
