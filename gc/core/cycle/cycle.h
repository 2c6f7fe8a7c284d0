// The driver of one concurrent cycle, for all three collectors. A collector writes its cycle as a
// plain sequence of calls to InPause and Concurrently. This class stops and resumes the world,
// repeats work that had to stop early, times and logs each phase, and reports the cycle to the
// host.
//
// A cycle relates to the heap's other pauses in one of two ways:
//
//   - Under Shenandoah and ZGC, the caller holds the PausePermit throughout, so no other pause
//     falls inside the cycle. Such a cycle can degenerate: the world is then stopped until its end,
//     and the remaining phases run unchanged inside that one pause.
//   - Under G1, young pauses go on during the cycle. It takes the permit for each of its own
//     pauses, and its concurrent work yields to the others through the SuspendibleSet.
//
// Once a cycle is aborted, each remaining phase does nothing, so a collector's sequence needs no
// early returns. If the reason is that the heap was stopped, the barriers stay as they were, which
// is safe in every phase.
#ifndef GANGWAY_GC_CORE_CYCLE_CYCLE_H_
#define GANGWAY_GC_CORE_CYCLE_CYCLE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include "gc/core/heap/pause.h"
#include "gc/workgang/stop_condition.h"
#include "gc/workgang/sub_tasks.h"

namespace gangway::gc {

// How a collector's cycles appear in events and in the log. The names are HotSpot's.
struct CycleStyle {
  // Event::collector for the cycle's pauses, and for the cycle as a whole.
  const char* pause_collector;
  const char* cycle_collector;
  const char* action;
  uint32_t covered_pools;
  Pause::LogForm pause_form;
  // The tags under which -Xlog:gc* shows the concurrent phases. Null shows them under -Xlog:gc.
  const char* phase_tags;
};

// What other threads ask of a running cycle.
struct CycleSignals {
  // Asks the cycle to degenerate. It is also set with `stopped`, to end concurrent work early.
  std::atomic<bool> interrupted{false};
  // The heap is being stopped, which aborts the cycle.
  std::atomic<bool> stopped{false};
};

class Cycle {
 public:
  // Work that polls the condition. If it stops early, it returns false and is called again later.
  using Work = std::function<bool(StopCondition)>;

  // `permit` is the caller's, held until End, or null for a cycle that lets other pauses in.
  Cycle(CollectedHeap& heap, const PausePermit* permit, const CycleStyle& style,
        const CycleSignals& signals, const char* cause);

  // Each of these runs one phase. Its name is a literal, for the log, the report and Breakpoints.
  void InPause(const char* name, const std::function<void()>& work);
  // This form is for work that times the parts of its pause itself, with Pause::EndPhase.
  void InPause(const char* name, const std::function<void(Pause&)>& work);
  // `then` runs as soon as the work is complete, before any pause can begin.
  void Concurrently(const char* name, const Work& work, const std::function<void()>& then = {});
  // Runs concurrent work that never stops early.
  void Uninterrupted(const char* name, const std::function<void()>& work);

  // Stops the world until End. The cycle must have been given a permit.
  void FinishInPause(const char* action, const char* cause);
  // If the cycle degenerates from here on, the log line of that pause names this stage.
  void set_stage(const char* stage) { stage_ = stage; }
  // For a pause that is not the cycle's own, and has made the rest of the cycle pointless.
  void Abort() { aborted_ = true; }
  // Resumes the world if the cycle has stopped it, and completes the cycle's event.
  void End();
  // Sends that event to the host, unless the cycle was aborted or ran wholly in one pause.
  void Report() const;

  // Has the gang call `work(index, state)` once for each index that is left. Each worker has a
  // State of its own. False if `stop` ended the work first.
  template <typename State, typename Function>
  bool ForEachInParallel(SequentialSubTasksDone& indices, StopCondition stop, Function work) {
    gang().Run(gang().total_workers(), [&](uint32_t) {
      State state;
      for (std::optional<size_t> index; !stop() && (index = indices.TryClaim());)
        work(*index, state);
    });
    return indices.exhausted();
  }

  // Whether FinishInPause is in force. The work then goes to the larger gang of the pauses.
  bool world_stopped() const { return pause_.has_value(); }
  FlexibleWorkGang& gang() const { return pause_ ? heap_.gang() : heap_.concurrent_gang(); }
  bool aborted() const { return aborted_ || signals_.stopped; }
  const Event& event() const { return event_; }
  size_t live_bytes() const { return event_.live_bytes; }
  void AddLiveBytes(size_t bytes) { event_.live_bytes += bytes; }
  void set_copied_bytes(size_t bytes) { event_.copied_bytes = bytes; }

 private:
  // Lets a test hold the cycle before a phase. False if the phase is to be skipped.
  bool ShouldBegin(const char* name) const;
  void LogPhase(const char* name, int64_t start, size_t used_before) const;

  CollectedHeap& heap_;
  const PausePermit* const permit_;
  const CycleStyle& style_;
  const CycleSignals& signals_;
  Event event_;
  const char* stage_ = "Mark";
  bool ran_concurrently_ = false;
  std::atomic<bool> aborted_{false};
  std::optional<Pause> pause_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CYCLE_CYCLE_H_
