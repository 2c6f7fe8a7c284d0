#ifndef GANGWAY_GC_CORE_HEAP_PAUSE_H_
#define GANGWAY_GC_CORE_HEAP_PAUSE_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "gc/core/heap/collected_heap.h"
#include "gc/events.h"
#include "gc/mutator.h"

namespace gangway::gc {

// The right to stop the world, which one thread holds at a time. A mutator
// counts as blocked while it waits for it; a collector's thread passes null.
class Turn {
 public:
  enum class Mode : uint8_t {
    kWait,
    // Go without, at once, if another holds it.
    kIfFree,
    // This and the next are for mutators, and go without once Host::IsCancelled.
    kUnlessCancelled,
    // If another holds it, wait for the end of that turn and go without. So
    // threads that run out of memory together cause one pause.
    kOrFollow,
  };

  Turn(CollectedHeap& heap, Mutator* self, Mode mode = Mode::kWait);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  bool held() const { return held_; }
  CollectedHeap& heap() const { return heap_; }
  Mutator* self() const { return self_; }
  // From now on its pauses are made by a collector's thread, or by a mutator that is Blocking.
  void ForgetMutator() { self_ = nullptr; }

 private:
  CollectedHeap& heap_;
  Mutator* self_;
  bool held_ = false;
};

// While this lives, mutators and concurrent work stand still. Its end is logged
// as "Pause ACTION (CAUSE)" and sent to the host as an event.
//
// A pause does not begin at once after a long one. The gap lets every other thread notice a
// deadline that has passed and leave the VM, so that none has to sit out a chain of pauses.
class Pause {
 public:
  static constexpr uint64_t kNewId = UINT64_MAX;
  // HotSpot gives sizes only for pauses that free memory, and ZGC's only in detail.
  enum class LogForm : uint8_t { kWithSizes, kPlain, kDetail };

  // The strings are literals; `cause` may be empty. A pause of a concurrent
  // cycle passes the cycle's id.
  Pause(const Turn& turn, const char* action, const char* cause, uint64_t id = kNewId);
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();

  Event& event() { return event_; }
  int64_t start() const { return start_; }

  // The time since the last call went to the phase of this name.
  void EndPhase(const char* name);
  // Takes the usage after the collection now, before something is allocated.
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

// While this lives, a mutator waits for memory. Its end is logged and sent to the host.
class AllocationStall {
 public:
  AllocationStall(CollectedHeap& heap, const char* collector);
  AllocationStall(const AllocationStall&) = delete;
  AllocationStall& operator=(const AllocationStall&) = delete;
  ~AllocationStall();

 private:
  CollectedHeap& heap_;
  Event event_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_PAUSE_H_
