// A cycle, by the phase that it is in:
//
//   kIdle -(young pause)-> kMark -> kRemark (pause) -> kRebuild -> kCleanup (pause) -> kClear
//
// The phase changes only in a pause or inside the suspendible set. So a full
// collection ends a cycle by resetting it, and the thread just finds other work.
#ifndef GANGWAY_GC_G1_CONCURRENT_CYCLE_H_
#define GANGWAY_GC_G1_CONCURRENT_CYCLE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/mutex.h"
#include "gc/core/mark/marker.h"
#include "gc/g1/barrier.h"
#include "gc/g1/rebuild.h"
#include "gc/workgang/background_thread.h"

namespace gangway::gc {

class G1CollectedHeap;
class Pause;

// How a marking reads and writes references. Only pauses write.
struct G1Fields {
  using Field = G1Barrier::Field;

  Object* Load(const Field* field) const {
    return NarrowReference::Decode(base, LoadRelaxed(field));
  }
  Object* Peek(const Field* field) const { return Load(field); }
  void Store(Field* field, Object* value) const { G1Barrier::Store(*self, nullptr, field, value); }
  void StoreRoot(Field* slot, Object* value) const { G1Barrier::StoreRoot(*self, slot, value); }

  char* base;
  // The heap's own, whose barrier only dirties cards.
  Mutator* self;
};

// Of an old or humongous region, after a marking.
inline bool IsAllGarbage(const Region& region) {
  return region.marked_bytes == 0 && region.tams == region.top;
}

class ConcurrentCycle {
 public:
  explicit ConcurrentCycle(G1CollectedHeap& heap);

  Marker<G1Fields>& marker() { return marker_; }
  bool idle() const { return phase_ == Phase::kIdle; }
  bool rebuilding() const { return phase_ == Phase::kRebuild; }
  bool IsKnownDead(Object* object) const;
  // False if the cycle may still read the humongous object's fields.
  bool AllowsReclaiming(const Region& head) const;

  // These are for pauses. Start needs the young generation empty.
  void Start();
  void Abort();
  // A young pause is about to free this humongous object.
  void OnReclaiming(const Region& head, size_t bytes);

  // False if Host::IsCancelled, or Stop, ended the wait.
  [[nodiscard]] bool AwaitEnd(Mutator& self);
  // Has the thread look for work.
  void Wake() { thread_.Wake(); }
  void Stop();

  int64_t last_end() const { return last_end_; }
  int64_t last_duration() const { return last_duration_; }

 private:
  enum class Phase : uint8_t { kIdle, kMark, kRemark, kRebuild, kCleanup, kClear };

  // Each is false once there is nothing to do.
  bool Advance();
  template <typename Work>
  bool Concurrently(const char* name, Phase phase, Phase next, Work work);
  bool InPause(const char* name, Phase phase, void (ConcurrentCycle::*work)(Pause&));

  void Remark(Pause& pause);
  void SelectCandidates();
  void Cleanup(Pause& pause);
  bool ClearMarks(StopCondition stop);
  void Report();
  void SetPhase(Phase phase);

  G1CollectedHeap& heap_;
  Marker<G1Fields> marker_;
  RebuildAndScrub rebuild_;
  std::vector<Region*> candidates_;
  Event event_;
  bool announced_ = false;
  int64_t phase_start_ = 0;
  std::atomic<int64_t> last_end_{0};
  std::atomic<int64_t> last_duration_{0};

  std::atomic<Phase> phase_{Phase::kIdle};
  std::atomic<bool> stopped_{false};
  Mutex mutex_{LockRank::kG1Cycle};
  CondVar phase_changed_;
  uint64_t cycles_ended_ = 0;
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_CONCURRENT_CYCLE_H_
