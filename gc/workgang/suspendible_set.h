// Keeps the collector's concurrent work out of pauses, as safepoints do for mutators.
//
// A thread holds a Membership while it does such work, and polls yield_requested(). To yield, it
// saves its place and ends the membership. A pause calls RequestYield, then AwaitYield, and at its
// end Resume. So a member never sees a pause begin, and may use what is otherwise changed only in
// pauses.
#ifndef GANGWAY_GC_WORKGANG_SUSPENDIBLE_SET_H_
#define GANGWAY_GC_WORKGANG_SUSPENDIBLE_SET_H_

#include <atomic>
#include <cstdint>

#include "base/check.h"
#include "base/mutex.h"

namespace gangway::gc {

class SuspendibleSet {
 public:
  class Membership {
   public:
    // Waits for a running pause.
    explicit Membership(SuspendibleSet& set) : set_(set) {
      ScopedLock lock(set_.mutex_);
      while (set_.requests_ != 0 && !set_.closed_) set_.changed_.Wait(set_.mutex_);
      joined_ = !set_.closed_;
      if (joined_) ++set_.members_;
    }
    Membership(const Membership&) = delete;
    Membership& operator=(const Membership&) = delete;
    ~Membership() {
      if (!joined_) return;
      ScopedLock lock(set_.mutex_);
      if (--set_.members_ == 0 && set_.requests_ != 0) set_.changed_.NotifyAll();
    }

    // False once the set is closed.
    explicit operator bool() const { return joined_; }

   private:
    SuspendibleSet& set_;
    bool joined_ = false;
  };

  const std::atomic<bool>& yield_requested() const { return yield_requested_; }

  void RequestYield() {
    ScopedLock lock(mutex_);
    ++requests_;
    yield_requested_ = true;
  }
  void AwaitYield() {
    ScopedLock lock(mutex_);
    while (members_ != 0) changed_.Wait(mutex_);
  }
  void Resume() {
    ScopedLock lock(mutex_);
    GW_ASSERT(requests_ != 0);
    yield_requested_ = --requests_ != 0 || closed_;
    changed_.NotifyAll();
  }

  // Asks members to yield for good.
  void Close() {
    ScopedLock lock(mutex_);
    closed_ = true;
    yield_requested_ = true;
    changed_.NotifyAll();
  }

 private:
  Mutex mutex_{LockRank::kSuspendibleSet};
  CondVar changed_;
  uint32_t members_ ABSL_GUARDED_BY(mutex_) = 0;
  uint32_t requests_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<bool> yield_requested_{false};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_SUSPENDIBLE_SET_H_
