#include "gc/core/heap/gc_locker.h"

#include "base/check.h"
#include "base/mutex.h"
#include "gc/core/heap/blocking_scope.h"

namespace gangway::gc {

template <typename Condition>
bool GcLocker::Await(Mutator& self, Condition done) {
  BlockingScope blocking(host_, &self);
  ScopedLock lock(mutex_);
  return WaitUnlessCancelled(host_, self, changed_, mutex_, done);
}

bool GcLocker::Enter(Mutator& self) {
  while (self.critical_depth == 0) {
    uint64_t state = state_;
    if (state < kClosed) {
      if (state_.compare_exchange_weak(state, state + 1)) break;
    } else if (!Await(self, [this] { return !closed(); })) {
      return false;
    }
  }
  ++self.critical_depth;
  return true;
}

bool GcLocker::Exit(Mutator& self) {
  GW_ASSERT(self.critical_depth != 0);
  if (--self.critical_depth != 0) return false;
  const uint64_t state = --state_;
  if (state == 0 || HoldersOf(state) != 0) return false;
  Notify();
  return (state & kClosed) != 0;
}

void GcLocker::Open() {
  state_ &= ~kClosed;
  Notify();
}

void GcLocker::Notify() {
  ScopedLock lock(mutex_);
  changed_.NotifyAll();
}

GcLocker::Claim::~Claim() {
  locker_.state_ -= kClaim;
  locker_.Notify();
}

bool GcLocker::Claim::Await(Mutator& self) {
  return is_granted() || locker_.Await(self, [this] { return is_granted(); });
}

}  // namespace gangway::gc
