// G1's concurrent cycle. It marks the old generation beside the mutators, frees the regions in
// which nothing lives, and chooses the candidates: the sparse old regions that mixed pauses will
// empty. Run gives the sequence of the phases, and gc/core/cycle/cycle.h drives them.
//
// Young pauses go on meanwhile, and must know how far the cycle has come:
//
//   kIdle -(young pause)-> kMark -(Remark)-> kRebuild -> kRebuilt -(Cleanup)-> kClear -> kIdle
//
// That state changes only in a pause or inside the SuspendibleSet, so a pause always finds it
// settled. A full collection can therefore abort the cycle in any phase, without waiting for the
// cycle's thread.
#ifndef GANGWAY_GC_G1_CONCURRENT_CYCLE_H_
#define GANGWAY_GC_G1_CONCURRENT_CYCLE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/mutex.h"
#include "gc/core/cycle/cycle.h"
#include "gc/core/mark/marker.h"
#include "gc/g1/barrier.h"
#include "gc/g1/rebuild.h"
#include "gc/workgang/background_thread.h"

namespace gangway::gc {

class G1CollectedHeap;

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

// Whether the last marking has found nothing live in an old or humongous region.
inline bool IsAllGarbage(const Region& region) {
  return region.marked_bytes == 0 && region.tams == region.top;
}

class G1Cycle {
 public:
  explicit G1Cycle(G1CollectedHeap& heap);

  Marker<G1Fields>& marker() { return marker_; }
  bool idle() const { return phase_ == Phase::kIdle; }
  bool rebuilding() const { return phase_ == Phase::kRebuild; }
  bool IsKnownDead(Object* object) const;
  // False if the cycle may still read the humongous object's fields.
  bool AllowsReclaiming(const Region& head) const;

  // These three are for pauses. Start needs the young generation to be empty.
  void Start();
  void Abort();
  // A young pause is about to free this humongous object.
  void OnReclaiming(const Region& head, size_t bytes);

  // Waits for the end of the running cycle, if there is one. False if Host::IsCancelled or Stop
  // ended the wait.
  [[nodiscard]] bool AwaitEnd(Mutator& self);
  // Has the thread look for work.
  void Wake() { thread_.Wake(); }
  void Stop();

 private:
  // The values are in the order of a cycle.
  enum class Phase : uint8_t { kIdle, kMark, kRebuild, kRebuilt, kClear };

  // The thread's step: runs the cycle that has been started, if any, and then PeriodicGc.
  int64_t Step();
  void Run(Cycle& cycle);
  void InVerifiedPause(Cycle& cycle, const char* name, const std::function<void(Pause&)>& work);
  // False if the marking has to go on concurrently.
  bool Remark(Cycle& cycle, Pause& pause);
  void SelectCandidates();
  void Cleanup(const Cycle& cycle, Pause& pause);
  bool ClearMarks(StopCondition stop);
  void End(Cycle& cycle);
  void SetPhase(Phase phase);

  G1CollectedHeap& heap_;
  Marker<G1Fields> marker_;
  RebuildAndScrub rebuild_;
  std::vector<Region*> candidates_;
  // The latest cycle, for pauses. The thread shares it, because it may still be returning from an
  // aborted cycle when a pause starts the next.
  std::shared_ptr<Cycle> latest_;
  CycleSignals signals_;

  // It is written under the lock, for the sake of AwaitEnd, and read without.
  std::atomic<Phase> phase_{Phase::kIdle};
  Mutex mutex_{LockRank::kG1Cycle};
  CondVar phase_changed_;
  uint64_t cycles_ended_ ABSL_GUARDED_BY(mutex_) = 0;
  // A cycle that has been started, and that the thread has not picked up yet.
  std::shared_ptr<Cycle> pending_ ABSL_GUARDED_BY(mutex_);
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_CONCURRENT_CYCLE_H_
