// The decisions of Shenandoah and ZGC: when a cycle starts, how fast mutators may allocate while it
// runs, and how much memory stays committed. The heap's size follows the live data, and its limit
// matters only when that is near. docs/collectors.md gives the rules with their figures.
#ifndef GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_
#define GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "gc/core/cycle/idle_schedule.h"
#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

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
  // Whether so little is free that a collection has achieved next to nothing.
  bool IsAllButFull() const;
  bool ShouldClearSoft() const;

  // These are for the holder of the PausePermit.
  void OnCycleStart();
  // Makes mutators leave this much free for the cycle's copies. OnCopied lowers it as they are
  // made.
  void ReserveForCopies(size_t bytes) { copy_reserve_ = bytes; }
  void OnCopied(size_t bytes) { copy_reserve_ -= bytes; }
  // `keep_peak` says that allocation drove the cycle, so the memory that it needed should stay
  // committed.
  void OnCycleEnd(const Event& cycle, bool keep_peak);
  // The cause of a cycle that an idle heap needs now, or null. In that case it lowers `next` to
  // when one will be due.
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
  // The bytes of the regions that mutators have taken since the last cycle started.
  std::atomic<size_t> allocated_{0};
  // These three describe the last cycle, as it ended.
  std::atomic<size_t> live_{0};
  std::atomic<size_t> used_after_{0};
  std::atomic<size_t> allocated_in_cycle_{0};
  // What mutators are expected to allocate during a cycle.
  std::atomic<size_t> runway_{0};
  std::atomic<size_t> copy_reserve_{0};
  std::atomic<int64_t> start_{0};
  std::atomic<int64_t> expected_nanos_{0};
  // Pacing charges each allocation a time. This is when all those charged so far will have been
  // waited out.
  std::atomic<int64_t> paid_until_{0};
  std::atomic<int64_t> paced_nanos_{0};
  size_t peak_ = 0;
  IdleSchedule idle_schedule_;
  bool collected_when_idle_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_CYCLE_POLICY_H_
