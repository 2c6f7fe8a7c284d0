#ifndef GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_
#define GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// When a cycle starts, how fast mutators may allocate while it runs, and how
// much memory stays committed. The heap's size follows live data; its limit
// matters only when that is near.
class CyclePolicy {
 public:
  explicit CyclePolicy(CollectedHeap& heap) : heap_(heap), regions_(heap.regions()) {}

  // These are for any thread.
  void OnAllocated(size_t bytes) { allocated_ += bytes; }
  // The cause of the cycle that allocation calls for, or null.
  const char* DueCause() const;
  // Free regions that mutators leave for copies.
  size_t ReservedCount() const;
  // How long to wait before allocating this much during a cycle.
  int64_t PacingDelay(size_t bytes);
  bool IsAllButFull() const;
  bool ShouldClearSoft() const;

  // These are for the holder of the Turn.
  void OnCycleStart();
  // Mutators leave room for this much, less what has been copied.
  void ReserveForCopies(size_t bytes) { copy_reserve_ = bytes; }
  void OnCopied(size_t bytes) { copy_reserve_ -= bytes; }
  void OnCycleEnd(const Event& cycle, bool keep_peak);
  // The cause of a cycle that an idle heap needs now; else it lowers `next` to when it will.
  const char* IdleCause(int64_t now, int64_t& next);
  static bool IsIdleCycle(const Event& cycle);
  size_t WantedCommittedBytes() const;

 private:
  size_t UsedBytes() const { return regions_.used_count() * regions_.region_bytes(); }
  size_t FreeBytes() const { return regions_.AvailableCount() * regions_.region_bytes(); }
  // The use at which a heap far from its limit is collected.
  size_t TargetBytes() const;

  CollectedHeap& heap_;
  const RegionTable& regions_;
  // In whole regions, since the last cycle started.
  std::atomic<size_t> allocated_{0};
  std::atomic<size_t> live_{0};
  std::atomic<size_t> used_after_{0};
  std::atomic<size_t> allocated_in_cycle_{0};
  // What mutators are expected to allocate during a cycle.
  std::atomic<size_t> runway_{0};
  std::atomic<size_t> copy_reserve_{0};
  std::atomic<int64_t> start_{0};
  std::atomic<int64_t> expected_nanos_{0};
  // When the allocations so far will have been paid for.
  std::atomic<int64_t> paid_until_{0};
  std::atomic<int64_t> paced_nanos_{0};
  size_t peak_ = 0;
  int64_t last_end_ = 0;
  int64_t last_duration_ = 0;
  int64_t recheck_interval_ = 0;
  bool collected_when_idle_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_
