#ifndef GANGWAY_GC_CORE_BLOCKING_H_
#define GANGWAY_GC_CORE_BLOCKING_H_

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

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_BLOCKING_H_
