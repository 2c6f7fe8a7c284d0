// The queues of the virtual threads that are waiting for monitors. There may be millions, and they
// have no stacks to keep nodes on. So the queues are in the heap, where they count against the
// memory limit and are no roots for a pause to visit.
//
// A "waiter" is an Object[] that stands for one wait. The waiters of a monitor form a ring, in
// order of arrival. The first of each ring is also a node of a tree, which is searched by the bits
// of the monitor's identity hash and so never needs balancing or resizing. Each bucket of the
// MonitorTable has two such trees, and its lock guards them.
#ifndef GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_WAITERS_H_
#define GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_WAITERS_H_

#include "runtime/object/handle.h"

namespace gangway {

// Makes a waiter for the current virtual thread, in no queue. Null, with nothing thrown, when out
// of memory.
Object* NewVirtualWaiter(JavaThread& thread, Handle monitor);

// These two reach no safepoint, and need no lock.
Object* MonitorOfWaiter(JavaThread& thread, Object* waiter);
Object* ThreadOfWaiter(JavaThread& thread, Object* waiter);

// One of the two queues of a monitor. The caller holds its bucket's lock.
class VirtualQueue {
 public:
  // The threads that want to enter the monitor, and those that wait to be notified.
  enum Kind : uint8_t { kEntering, kWaiting };

  VirtualQueue(JavaThread& thread, Object* monitor, Kind kind);

  // Null if the queue is empty.
  Object* first() const { return place_.holder != nullptr ? Get(place_) : nullptr; }
  bool Contains(Object* waiter) const;
  void Append(Object* waiter);
  // After this has emptied the queue, nothing may be appended through the same VirtualQueue.
  void Remove(Object* waiter);

 private:
  // An element of the array of all trees, or of a waiter.
  struct Link {
    Object* holder;
    size_t index;
  };

  Object* Get(Link link) const;
  void Set(Link link, Object* value) const;
  Object* DetachLeafBelow(Object* node) const;

  JavaThread& thread_;
  const NoSafepointScope no_safepoint_;
  const Kind kind_;
  Link place_{};  // Where the first waiter hangs in the tree, or would hang.
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_SYNC_VIRTUAL_WAITERS_H_
