// Counts what a thread holds that others may need. Monitors are on its lock stack. The locks and
// semaphores of java.util.concurrent are Java objects, and runtime/jdk/threads/lock_counting.h
// watches the library take them.
#ifndef GANGWAY_RUNTIME_THREAD_STOP_HOLDINGS_H_
#define GANGWAY_RUNTIME_THREAD_STOP_HOLDINGS_H_

#include <cstddef>
#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

// What a thread holds at one moment. Permits of semaphores are counted apart, in HoldCounts, since
// many are signals between threads and are never given back.
struct Holdings {
  explicit Holdings(const JavaThread& thread)
      : monitors(thread.locks.size()),
        locks(thread.holds.owned_locks + thread.holds.ownerless_locks),
        linking(thread.linking.depth) {}

  int64_t count() const { return static_cast<int64_t>(monitors) + locks + linking; }

  size_t monitors;
  int32_t locks;
  uint32_t linking;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_STOP_HOLDINGS_H_
