// A pause of the collector's. It stops the mutators and the concurrent work, times its phases, and
// at its end logs itself and sends the host an event.
//
// A pause does not begin at once after a long one. The gap lets every other thread notice a
// deadline that has passed and leave the VM, so that none has to sit out a chain of pauses.
#ifndef GANGWAY_GC_CORE_HEAP_PAUSE_H_
#define GANGWAY_GC_CORE_HEAP_PAUSE_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "gc/core/heap/collected_heap.h"
#include "gc/core/heap/pause_permit.h"
#include "gc/events.h"
#include "gc/mutator.h"

namespace gangway::gc {

// The world is stopped for as long as this lives. Its log line is "Pause ACTION (CAUSE)".
class Pause {
 public:
  static constexpr uint64_t kNewId = UINT64_MAX;
  // The forms follow HotSpot, which logs the heap's size only for pauses that free memory, and logs
  // ZGC's pauses only under -Xlog:gc*.
  enum class LogForm : uint8_t { kWithSizes, kPlain, kDetail };

  // The strings are literals; `cause` may be empty. A pause of a concurrent
  // cycle passes the cycle's id.
  Pause(const PausePermit& permit, const char* action, const char* cause, uint64_t id = kNewId);
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();

  Event& event() { return event_; }
  int64_t start() const { return start_; }

  // Ends a part of the pause. The time since the last call, or since the start, goes under this
  // name.
  void EndPhase(const char* name);
  // Records the usage after the collection now, so that it leaves out what the pause goes on to
  // allocate.
  void EndCollection();
  void set_log_form(LogForm form) { log_form_ = form; }
  void set_weak_roots_cleared() { weak_roots_cleared_ = true; }

 private:
  struct Phase {
    const char* name;
    int64_t nanos;
  };
  static constexpr size_t kMaxPhases = 12;

  void Log() const;

  CollectedHeap& heap_;
  Mutator* const self_;
  Event event_;
  int64_t start_ = 0;
  int64_t phase_start_ = 0;
  std::array<Phase, kMaxPhases> phases_{};
  size_t phase_count_ = 0;
  LogForm log_form_ = LogForm::kWithSizes;
  bool collection_ended_ = false;
  bool weak_roots_cleared_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_PAUSE_H_
