// Tells a long piece of work when to save its place and return: when a flag is set, or at a
// deadline. The work polls it. By default it is never true.
#ifndef GANGWAY_GC_WORKGANG_STOP_CONDITION_H_
#define GANGWAY_GC_WORKGANG_STOP_CONDITION_H_

#include <atomic>
#include <cstdint>

#include "base/os/clock.h"

namespace gangway::gc {

struct StopCondition {
  bool operator()() const {
    return (flag != nullptr && flag->load(std::memory_order_relaxed)) ||
           (deadline != kNever && NowNanos() >= deadline);
  }

  const std::atomic<bool>* flag = nullptr;
  int64_t deadline = kNever;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_STOP_CONDITION_H_
