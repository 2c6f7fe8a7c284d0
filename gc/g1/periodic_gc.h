// What G1's marking thread does between cycles. G1's pauses are otherwise caused only by
// allocation, so this runs those that a quiet program needs: to start a cycle that was asked for,
// to finish the mixed pauses, and to collect an idle heap. It also gives back free memory.
#ifndef GANGWAY_GC_G1_PERIODIC_GC_H_
#define GANGWAY_GC_G1_PERIODIC_GC_H_

#include <cstddef>
#include <cstdint>

#include "gc/core/cycle/idle_schedule.h"

namespace gangway::gc {

class G1CollectedHeap;

// Its fields are used only in pauses and inside the SuspendibleSet.
class PeriodicGc {
 public:
  explicit PeriodicGc(G1CollectedHeap& heap) : heap_(heap) {}

  // Call this in each pause that a mutator causes.
  void OnMutatorPause();
  // For a mutator that has taken regions.
  void OnAllocated(size_t bytes);
  void OnCycleEnd(int64_t duration_nanos) { schedule_.OnCycleEnd(duration_nanos); }
  // Does what is due. Returns the NowNanos() at which to run again, or kNever.
  int64_t Run();

  // An idle collection is under way, which leaves no garbage that it can reclaim.
  bool shrinking() const { return shrinking_; }

 private:
  // The cause of the pause that is due now, or null. In that case it lowers `next` to when one will
  // be due.
  const char* DuePause(int64_t now, int64_t& next);

  G1CollectedHeap& heap_;
  IdleSchedule schedule_;
  bool shrinking_ = false;
  // The thread will run again by itself.
  bool scheduled_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_PERIODIC_GC_H_
