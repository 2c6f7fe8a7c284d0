// What a heap reports to its host: how much memory it uses, and each pause, concurrent cycle and
// allocation stall.
#ifndef GANGWAY_GC_EVENTS_H_
#define GANGWAY_GC_EVENTS_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace gangway::gc {

inline constexpr size_t kMaxPools = 3;

struct PoolUsage {
  const char* name = "";  // HotSpot's name for it; a literal.
  size_t used = 0;
  size_t committed = 0;
  size_t max = 0;
};

struct HeapUsage {
  size_t used = 0;
  size_t committed = 0;
  size_t max = 0;
  size_t pool_count = 0;
  std::array<PoolUsage, kMaxPools> pools;
};

enum class EventKind : uint8_t { kPause, kConcurrentCycle, kAllocationStall };

// Plain data whose strings are literals, so that it can be queued as it is.
struct Event {
  EventKind kind = EventKind::kPause;
  uint64_t id = 0;
  const char* collector = "";
  const char* action = "";
  const char* cause = "";
  int64_t start_nanos = 0;  // Since the heap was created.
  int64_t duration_nanos = 0;
  int64_t time_to_safepoint_nanos = 0;
  HeapUsage before;
  HeapUsage after;
  uint32_t covered_pools = 0;  // Bit i: pool i was collected.
  // Set when the event ends a marking of the whole heap.
  bool live_bytes_known = false;
  size_t live_bytes = 0;
  size_t copied_bytes = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_EVENTS_H_
