// What the monitors of platform threads (monitors.cc) share with those of virtual threads
// (virtual_monitors.cc).
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_PARTS_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_PARTS_H_

#include "runtime/object/fields.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/vm/vm.h"

namespace gangway {

inline uint64_t LockTagOf(Object* object) { return object->header().load() & gc::header::kTagMask; }

inline size_t BucketNumberOf(JavaThread& thread, Object* object) {
  return static_cast<size_t>(IdentityHash(thread, object)) % MonitorTable::kBuckets;
}

inline MonitorTable::Bucket& BucketOf(JavaThread& thread, Object* object) {
  return thread.vm().monitors().buckets[BucketNumberOf(thread, object)];
}

// Makes sure that the lock stack has room for one more entry. Only this function may reach a
// safepoint, and it throws on false.
[[nodiscard]] bool MakeRoomForMonitor(JavaThread& thread);
// Takes the monitor, and gives it `tag`, if it comes free within a moment.
bool SpinForMonitor(Object* object, uint64_t tag);
// For a thread that is about to queue, and holds the bucket's lock, under which alone an inflated
// tag changes. False if the monitor may have come free.
bool InflateMonitor(Object* object);
// Frees the monitor and wakes a queued thread, but leaves the lock stack alone.
void UnlockMonitor(JavaThread& thread, Object* object);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_MONITOR_PARTS_H_
