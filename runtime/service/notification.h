// What a listener of the ServiceThread asks for, and what it gets.
#ifndef GANGWAY_RUNTIME_SERVICE_NOTIFICATION_H_
#define GANGWAY_RUNTIME_SERVICE_NOTIFICATION_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "gc/events.h"
#include "runtime/vm/observer.h"

namespace gangway {

using ListenerId = uint64_t;

struct Threshold {
  enum class Kind : uint8_t {
    // Raised once when usage reaches `high`, and cleared when it falls below `low`.
    kUsage,
    // Raised after every collection of the pool that leaves `high` or more.
    kAfterCollection,
    // As kUsage, for what a marking of the whole heap has found alive.
    kLiveBytes,
  };
  static constexpr int kWholeHeap = -1;

  Kind kind = Kind::kUsage;
  int pool = kWholeHeap;  // An index into gc::HeapUsage::pools.
  size_t high = 0;        // Zero turns it off.
  size_t low = 0;
};

struct MemoryEvent {
  bool raised = false;  // Otherwise the all-clear.
  size_t bytes = 0;     // What was compared with the level.
  gc::HeapUsage usage;
};

// Something that has happened to a method, a class or a thread. The thread that caused it may hold
// locks, so telling the listeners is deferred to the ServiceThread.
struct DeferredEvent {
  VmEvent kind;
  std::string name;
};

struct Notification {
  // It counts from 1. GC events, deferred events and each threshold have sequences of their own.
  uint64_t sequence = 0;
  // How many of that sequence were dropped so far, because the queue was full.
  uint64_t dropped = 0;
  std::variant<gc::Event, MemoryEvent, DeferredEvent> event;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_NOTIFICATION_H_
