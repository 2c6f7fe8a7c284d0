#ifndef GANGWAY_GC_WORKGANG_SPIN_LOCK_H_
#define GANGWAY_GC_WORKGANG_SPIN_LOCK_H_

#include <sched.h>

#include <atomic>

namespace gangway::gc {

// For a few instructions' work, where a mutex's second atomic would show.
class SpinLock {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the names std::lock_guard needs.
  void lock() {
    while (held_.exchange(true, std::memory_order_acquire)) sched_yield();
  }
  void unlock() { held_.store(false, std::memory_order_release); }
  // NOLINTEND(readability-identifier-naming)

 private:
  std::atomic<bool> held_{false};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_SPIN_LOCK_H_
