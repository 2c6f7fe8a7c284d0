#include "runtime/thread/sync/virtual_waiters.h"

#include "runtime/object/allocation.h"
#include "runtime/thread/sync/monitor_parts.h"

namespace gangway {
namespace {

// The elements of a waiter.
enum Part : uint8_t {
  kThread,
  kMonitor,
  kNext,  // Null while it is in no queue.
  kPrevious,
  kLeft,
  kRight,
  kWaitingMark,  // Not null while it is in a queue of kind kWaiting.
  kParts,
};

Object* NewReferencesOrNull(JavaThread& thread, int32_t length) {
  const Class& type = thread.universe().ArrayOfType(BasicType::kReference);
  return AllocateOrNull(thread, type, type.shape.ArraySize(length), length);
}

bool MakeTrees(JavaThread& thread) {
  std::atomic<gc::RootId>& trees = thread.vm().monitors().virtual_queues;
  if (trees != 0) return true;
  Object* array = NewReferencesOrNull(thread, 2 * MonitorTable::kBuckets);
  const gc::RootId root = array != nullptr ? AddRoot(thread, gc::RootKind::kStrong, array) : 0;
  if (root == 0) return false;
  if (gc::RootId none = 0; !trees.compare_exchange_strong(none, root))
    thread.heap->roots().Remove(root);
  return true;
}

}  // namespace

Object* NewVirtualWaiter(JavaThread& thread, Handle monitor) {
  Object* waiter = MakeTrees(thread) ? NewReferencesOrNull(thread, kParts) : nullptr;
  if (waiter == nullptr) return nullptr;
  SetElement(thread, waiter, kThread, thread.virtual_thread);
  SetElement(thread, waiter, kMonitor, *monitor);
  return waiter;
}

Object* MonitorOfWaiter(JavaThread& thread, Object* waiter) {
  return GetElement(thread, waiter, kMonitor);
}

Object* ThreadOfWaiter(JavaThread& thread, Object* waiter) {
  return GetElement(thread, waiter, kThread);
}

VirtualQueue::VirtualQueue(JavaThread& thread, Object* monitor, Kind kind)
    : thread_(thread), no_safepoint_(thread), kind_(kind) {
  BucketOf(thread, monitor).mutex.AssertHeld();
  Object* trees = GetRoot(thread, thread.vm().monitors().virtual_queues);
  if (trees == nullptr) return;
  place_ = {trees, 2 * BucketNumberOf(thread, monitor) + kind};
  size_t bits = static_cast<size_t>(IdentityHash(thread, monitor)) / MonitorTable::kBuckets;
  for (Object* node = Get(place_); node != nullptr && Get({node, kMonitor}) != monitor;
       node = Get(place_)) {
    place_ = {node, kLeft + bits % 2};
    bits /= 2;
  }
}

bool VirtualQueue::Contains(Object* waiter) const {
  return Get({waiter, kNext}) != nullptr &&
         (Get({waiter, kWaitingMark}) != nullptr) == (kind_ == kWaiting);
}

void VirtualQueue::Append(Object* waiter) {
  GW_ASSERT(place_.holder != nullptr && Get({waiter, kNext}) == nullptr);
  if (first() == nullptr) Set(place_, waiter);
  Object* head = first();
  Object* last = head == waiter ? waiter : Get({head, kPrevious});
  Set({waiter, kNext}, head);
  Set({waiter, kPrevious}, last);
  Set({last, kNext}, waiter);
  Set({head, kPrevious}, waiter);
  if (kind_ == kWaiting) Set({waiter, kWaitingMark}, waiter);
}

void VirtualQueue::Remove(Object* waiter) {
  GW_ASSERT(Contains(waiter));
  Object* next = Get({waiter, kNext});
  Object* previous = Get({waiter, kPrevious});
  Set({previous, kNext}, next);
  Set({next, kPrevious}, previous);
  if (waiter == first()) {
    // Any node below this one has the bits that lead here, and so may take its place.
    Object* heir = next != waiter ? next : DetachLeafBelow(waiter);
    if (heir != nullptr) {
      for (const Part child : {kLeft, kRight}) Set({heir, child}, Get({waiter, child}));
    }
    Set(place_, heir);
    if (next == waiter) place_ = {};  // The place may now hold another monitor's queue.
  }
  for (size_t part = kNext; part < kParts; ++part) Set({waiter, part}, nullptr);
}

// Null if the node is a leaf itself.
Object* VirtualQueue::DetachLeafBelow(Object* node) const {
  Link leaf{};
  for (;;) {
    const Link child = {node, Get({node, kLeft}) != nullptr ? kLeft : kRight};
    if (Get(child) == nullptr) break;
    leaf = child;
    node = Get(child);
  }
  if (leaf.holder == nullptr) return nullptr;
  Set(leaf, nullptr);
  return node;
}

Object* VirtualQueue::Get(Link link) const { return GetElement(thread_, link.holder, link.index); }

void VirtualQueue::Set(Link link, Object* value) const {
  SetElement(thread_, link.holder, link.index, value);
}

}  // namespace gangway
