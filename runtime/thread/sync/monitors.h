// Java monitors. The header's tag says whether an object is locked, and the
// owner's lock stack says by whom and how often:
//
//   kUnlocked --enter--> kThinLocked --a thread queues--> kInflated
//       ^---------exit--------'                               |
//       '----------------exit, waking one queued thread-------'
//
// Queued and waiting threads stand in a side table, keyed by identity hash. Its
// nodes live on their stacks, so a monitor needs no allocation and no deflation.
// A virtual thread gives its stack up instead; see virtual_monitors.h.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_MONITORS_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_MONITORS_H_

#include <array>
#include <cstddef>

#include "base/mutex.h"
#include "runtime/object/handle.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

struct MonitorWaiter;

struct MonitorTable {
  struct Bucket {
    Mutex mutex{LockRank::kMonitorBucket};
    MonitorWaiter* first ABSL_GUARDED_BY(mutex) = nullptr;
    MonitorWaiter* last ABSL_GUARDED_BY(mutex) = nullptr;
  };

  static constexpr size_t kBuckets = 32;

  std::array<Bucket, kBuckets> buckets;
  // The queues of virtual threads, once one has had to wait; see virtual_waiters.h.
  std::atomic<gc::RootId> virtual_queues{0};
};

// Changes the tag, unless it is not `from` or the header changes meanwhile.
inline bool TrySwapLockTag(Object* object, uint64_t from, uint64_t to) {
  uint64_t rest = object->header().load(std::memory_order_relaxed) & ~gc::header::kTagMask;
  uint64_t expected = rest | from;
  return object->header().compare_exchange_strong(expected, rest | to);
}

// These two handle the uncontended cases, and reach no safepoint. On false, call the full function.
[[gnu::always_inline]] inline bool TryEnterMonitor(JavaThread& thread, Object* object) {
  if (thread.locks.is_full()) return false;
  bool outermost = thread.locks.empty() || thread.locks.back().object != object;
  if (outermost && !TrySwapLockTag(object, gc::header::kUnlocked, gc::header::kThinLocked))
    return false;
  thread.locks.push_back({object, outermost});
  return true;
}
inline bool TryExitMonitor(JavaThread& thread, Object* object) {
  if (thread.locks.empty() || thread.locks.back().object != object) return false;
  if (thread.locks.back().outermost &&
      !TrySwapLockTag(object, gc::header::kThinLocked, gc::header::kUnlocked)) {
    return false;
  }
  thread.locks.pop_back();
  return true;
}

[[nodiscard]] bool EnterMonitor(JavaThread& thread, Handle object);
// These throw IllegalMonitorStateException in a thread that is not the owner.
bool ExitMonitor(JavaThread& thread, Object* object);
void WaitInMonitor(JavaThread& thread, Handle object, Deadline deadline);
void NotifyMonitor(JavaThread& thread, Object* object, bool all);

// What ends an Object.wait that was not notified.
void ThrowIfInterrupted(JavaThread& thread);

bool HoldsMonitor(const JavaThread& thread, const Object* object);
// Exits all but the oldest `keep` entries, for a thread that ends or is terminated.
void ReleaseMonitors(JavaThread& thread, size_t keep = 0);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_MONITORS_H_
