#include "gc/core/gc_locker.h"

#include "gc/core/blocking.h"

namespace gangway::gc {

void GcLocker::Enter(Mutator& self) {
  while (self.critical_depth == 0) {
    uint32_t state = state_;
    if ((state & kClosed) == 0) {
      if (state_.compare_exchange_weak(state, state + 1)) break;
    } else {
      Blocking blocking(host_, &self);
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !closed(); });
    }
  }
  ++self.critical_depth;
}

bool GcLocker::Exit(Mutator& self) {
  if (--self.critical_depth != 0 || --state_ != kClosed) return false;
  Notify();
  return true;
}

void GcLocker::CloseAndWait(Mutator* self) {
  while (!Close()) {
    Blocking blocking(host_, self);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return state_ == kClosed || !closed(); });
  }
}

void GcLocker::Open() {
  state_ &= ~kClosed;
  Notify();
}

void GcLocker::Notify() {
  std::lock_guard lock(mutex_);
  changed_.notify_all();
}

}  // namespace gangway::gc
