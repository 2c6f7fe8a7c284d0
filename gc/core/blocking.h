#ifndef GANGWAY_GC_CORE_BLOCKING_H_
#define GANGWAY_GC_CORE_BLOCKING_H_

#include <chrono>
#include <condition_variable>
#include <mutex>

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
[[nodiscard]] bool WaitUnlessCancelled(Host& host, Mutator& self, std::condition_variable& changed,
                                       std::unique_lock<std::mutex>& lock, Condition done) {
  constexpr std::chrono::milliseconds kLookAgain{1};
  while (!changed.wait_for(lock, kLookAgain, done)) {
    if (host.IsCancelled(self)) return false;
  }
  return true;
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_BLOCKING_H_
