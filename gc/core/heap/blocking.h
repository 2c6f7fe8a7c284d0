#ifndef GANGWAY_GC_CORE_HEAP_BLOCKING_H_
#define GANGWAY_GC_CORE_HEAP_BLOCKING_H_

#include <chrono>

#include "base/mutex.h"
#include "gc/host.h"
#include "gc/mutator.h"

namespace gangway::gc {

// While this lives, pauses do not wait for the mutator, if there is one.
// Declare it before any lock, so that the lock is released first.
class Blocking {
 public:
  Blocking(Host& host, Mutator* self) : host_(host), self_(self) {
    if (self_ != nullptr) host_.BeginBlocking(*self_);
  }
  Blocking(const Blocking&) = delete;
  Blocking& operator=(const Blocking&) = delete;
  ~Blocking() {
    if (self_ != nullptr) host_.EndBlocking(*self_);
  }

 private:
  Host& host_;
  Mutator* self_;
};

// Waits for a condition that the lock guards, on behalf of a mutator that is Blocking. False if
// Host::IsCancelled came first.
template <typename Condition>
[[nodiscard]] bool WaitUnlessCancelled(Host& host, Mutator& self, CondVar& changed, Mutex& mutex,
                                       Condition done) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  constexpr std::chrono::milliseconds kLookAgain{1};
  mutex.AssertHeld();
  for (Deadline look = DeadlineAfter(kLookAgain); !done();) {
    if (changed.WaitUntil(mutex, look) || done()) continue;
    if (host.IsCancelled(self)) return false;
    look = DeadlineAfter(kLookAgain);
  }
  return true;
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_BLOCKING_H_
