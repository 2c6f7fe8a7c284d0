#ifndef GANGWAY_GC_CORE_MARK_STOP_CONDITION_H_
#define GANGWAY_GC_CORE_MARK_STOP_CONDITION_H_

#include <atomic>
#include <cstdint>

#include "base/os/clock.h"

namespace gangway::gc {

// When a piece of work should save its place and return. By default, never.
struct StopCondition {
  bool operator()() const {
    return (flag != nullptr && flag->load(std::memory_order_relaxed)) ||
           (deadline != kNever && NowNanos() >= deadline);
  }

  const std::atomic<bool>* flag = nullptr;
  int64_t deadline = kNever;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_MARK_STOP_CONDITION_H_
