// How a mutator waits inside the collector without holding up a pause, and without missing its
// deadline.
#ifndef GANGWAY_GC_CORE_HEAP_BLOCKING_SCOPE_H_
#define GANGWAY_GC_CORE_HEAP_BLOCKING_SCOPE_H_

#include <chrono>

#include "base/mutex.h"
#include "gc/host.h"
#include "gc/mutator.h"

namespace gangway::gc {

// While this lives, the mutator counts as stopped, so pauses do not wait for it, and it must touch
// no object. `self` is null on a collector's thread, and the scope then does nothing. The
// destructor may wait for a pause, so declare it before any lock, which is then released first.
class BlockingScope {
 public:
  BlockingScope(Host& host, Mutator* self) : host_(host), self_(self) {
    if (self_ != nullptr) host_.BeginBlocking(*self_);
  }
  BlockingScope(const BlockingScope&) = delete;
  BlockingScope& operator=(const BlockingScope&) = delete;
  ~BlockingScope() {
    if (self_ != nullptr) host_.EndBlocking(*self_);
  }

 private:
  Host& host_;
  Mutator* self_;
};

// Waits until `done` is true, for a mutator that is in a BlockingScope. `done` is called with the
// lock held. Returns false if Host::IsCancelled came first, which it asks every millisecond.
template <typename Condition>
[[nodiscard]] bool WaitUnlessCancelled(Host& host, Mutator& self, CondVar& changed, Mutex& mutex,
                                       Condition done) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
  constexpr std::chrono::milliseconds kLookAgain{1};
  for (Deadline look = DeadlineAfter(kLookAgain); !done();) {
    if (changed.WaitUntil(mutex, look) || done()) continue;
    if (host.IsCancelled(self)) return false;
    look = DeadlineAfter(kLookAgain);
  }
  return true;
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_BLOCKING_SCOPE_H_
