// One collection, as a sequence of named and timed phases. Its owner holds the
// Turn throughout, so no other pause of the heap falls inside it.
//
// A cycle can be finished in one pause: then the remaining phases run as they
// are, with the world stopped. Once the heap is stopped they do nothing, and the
// barriers stay as they were, which is safe in every phase.
#ifndef GANGWAY_GC_CORE_CONCURRENT_CYCLE_H_
#define GANGWAY_GC_CORE_CONCURRENT_CYCLE_H_

#include <atomic>
#include <functional>
#include <optional>

#include "gc/core/heap/pause.h"
#include "gc/core/mark/stop_condition.h"
#include "gc/workgang/sub_tasks.h"

namespace gangway::gc {

enum class Effort : uint8_t {
  kUsual,
  // Empties every region that it can, to shake out faults.
  kMoveAll,
  // An allocation has failed. Each of these is tried if the one before was not enough.
  kUrgent,
  kThorough,
  kClearSoft,
};

// HotSpot's names for a collector's parts, and how it behaves and logs.
struct CollectorTraits {
  const char* pauses;
  const char* cycles;
  const char* pool;
  const char* stall_cause;
  bool logs_phases_only_in_detail;
  // A failed allocation stops the world for the rest of the cycle.
  bool degenerates;
};

// What other threads ask of a running cycle.
struct CycleSignals {
  // Set with `stopped`, or alone to have the cycle degenerate.
  std::atomic<bool> interrupted{false};
  std::atomic<bool> stopped{false};
};

class Cycle {
 public:
  // Returns false to be called again, if the condition made it stop early.
  using Work = std::function<bool(StopCondition)>;

  Cycle(const Turn& turn, const CollectorTraits& traits, const CycleSignals& signals,
        const char* cause, Effort effort);

  // Names are literals, for the log, the report and Breakpoints.
  void InPause(const char* name, const std::function<void()>& work);
  void Concurrently(const char* name, const Work& work);
  // For work that never stops early.
  void Briefly(const char* name, const std::function<void()>& work);
  // Stops the world until End.
  void FinishInPause(const char* action, const char* cause);
  // Names the phases from here on in a degenerated pause's log line.
  void set_stage(const char* stage) { stage_ = stage; }
  // Resumes the world, and tells the host.
  void End();

  // Runs `work(index, state)` once for each index left, on a gang whose workers
  // each have a State. False if it stopped first.
  template <typename State, typename Function>
  bool Share(SequentialSubTasksDone& indices, StopCondition stop, Function work) {
    gang().Run(gang().total_workers(), [&](uint32_t) {
      State state;
      for (std::optional<size_t> index; !stop() && (index = indices.TryClaim());)
        work(*index, state);
    });
    return indices.exhausted();
  }

  FlexibleWorkGang& gang() const { return pause_ ? heap_.gang() : heap_.concurrent_gang(); }
  bool world_stopped() const { return pause_.has_value(); }
  bool aborted() const { return signals_.stopped; }
  Effort effort() const { return effort_; }
  const Event& event() const { return event_; }
  size_t live_bytes() const { return event_.live_bytes; }
  void set_live_bytes(size_t bytes) { event_.live_bytes = bytes; }
  void set_copied_bytes(size_t bytes) { event_.copied_bytes = bytes; }

 private:
  void LogPhase(const char* name, int64_t start, size_t used_before) const;

  const Turn& turn_;
  CollectedHeap& heap_;
  const CollectorTraits& traits_;
  const CycleSignals& signals_;
  const Effort effort_;
  Event event_;
  const char* stage_ = "Mark";
  bool ran_concurrently_ = false;
  std::optional<Pause> pause_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_CYCLE_H_
