// G1, the garbage-first collector: a generational heap of regions, whose objects are copied in
// pauses that fit a goal. See docs/g1.md.
//
// This class ties G1's parts together. g1_allocation.cc has the way to memory, g1_pauses.cc the
// young and full pauses, and g1_collected_heap.cc the rest, including the collections that are
// asked for.
#ifndef GANGWAY_GC_G1_G1_COLLECTED_HEAP_H_
#define GANGWAY_GC_G1_G1_COLLECTED_HEAP_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/mutex.h"
#include "gc/core/compact/compactor.h"
#include "gc/core/heap/collected_heap.h"
#include "gc/core/heap/overhead_limit.h"
#include "gc/core/heap/pause.h"
#include "gc/core/heap/prefaulter.h"
#include "gc/g1/alloc_region.h"
#include "gc/g1/card_table.h"
#include "gc/g1/concurrent_cycle.h"
#include "gc/g1/periodic_gc.h"
#include "gc/g1/policy.h"
#include "gc/g1/refinement.h"
#include "gc/g1/remembered_set.h"

namespace gangway::gc {

class G1CollectedHeap final : public CollectedHeap {
 public:
  // Bits of Event::covered_pools, in the order of HeapUsage::pools.
  static constexpr uint32_t kYoungPools = 3;
  static constexpr uint32_t kOldPool = 4;

  G1CollectedHeap(const HeapConfig& config, Host& host, MemoryAccount& account);
  ~G1CollectedHeap() override;

  SetupError Initialize() override;
  using CollectedHeap::Collect;
  void Collect(Mutator& self, CollectionKind kind, const char* cause) override;
  void CollectInShortPauses(Mutator& self, const char* cause) override;
  HeapUsage Usage() override;
  void SetLiveBytesLevel(size_t bytes) override;
  Object* TakePendingReferences(Mutator& self) override;
  void Stop() override;
  Object* PeekField(void* field) override { return fields().Load(static_cast<uint32_t*>(field)); }
  bool IsKnownDead(Object* object) override { return cycle_->IsKnownDead(object); }

  // The rest is for G1's parts.
  CardTable& cards() { return cards_; }
  RememberedSets& remembered_sets() { return remembered_sets_; }
  ConcurrentRefinement& refinement() { return refinement_; }
  bool HasInterruptedCycle() override { return !cycle_->idle(); }
  G1Cycle& cycle() { return *cycle_; }
  G1Policy& policy() { return policy_; }
  PeriodicGc& periodic_gc() { return periodic_gc_; }
  G1Fields fields() { return {.base = regions().base(), .self = &own_mutator_}; }

  Region* TakeYoungRegion(RegionKind kind);
  // Turns a region of the collection set into an old one, where it lies.
  void MakeOld(Region& region);
  // The partly filled old region into which the next pause goes on promoting, or null.
  Region* retained_old_region() const { return retained_old_region_; }
  void set_retained_old_region(Region* region) { retained_old_region_ = region; }
  // The size of all old and humongous regions, counted whole.
  size_t OldBytes() const { return old_region_bytes_; }

  // Makes the next possible pause start a marking. Returns `cause`.
  const char* RequestCycle(const char* cause);
  const char* cycle_request() const { return cycle_request_; }
  // Runs a young or mixed pause from the marking thread, unless the GC locker is held.
  void CollectInBackground(const char* cause);

  // These are for pauses.
  void FlushCardBuffers();
  void DropCardsOfFreeRegions();
  void OnMarked(size_t live_bytes, int64_t duration);
  void VerifyIf(bool wanted);

 private:
  // An allocation that a pause is asked to make before the world goes on.
  struct AllocationRequest {
    size_t minimum = 0;
    size_t desired = 0;
    bool humongous = false;
    Block block;
  };

  Block AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) override;
  Region* ClaimHumongous(Mutator& self, size_t bytes) override;
  void OnHumongousAllocated(std::span<Region> series) override;
  void OnAttach(Mutator& mutator) override;
  void OnDetach(Mutator& mutator) override;
  void RunDeferredCollection(Mutator& self) override;

  // One pause. False if Host::IsCancelled, or the caller's hold on an array, prevented it.
  bool TryCollect(Mutator& self, CollectionKind kind, const char* cause);
  // False if some candidates are left.
  bool EvacuateCandidates(Mutator& self, const char* cause);

  // In g1_allocation.cc. `force` lets eden grow beyond the size that the policy allows.
  bool TrySatisfy(AllocationRequest& request, bool force);
  Block AllocateInEden(const AllocationRequest& request, bool force)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Block AllocateSeries(const AllocationRequest& request, bool force)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Satisfy(Mutator& self, AllocationRequest& request);
  bool SatisfyByEvacuating(const PausePermit& permit, AllocationRequest& request, bool may_stall);
  void SatisfyByCompacting(const PausePermit& permit, AllocationRequest& request);

  // In g1_pauses.cc. The GC locker must be closed, and have no holder.
  void YoungPause(Pause& pause);
  void FullPause(Pause& pause, bool last_resort);
  void RetireMutatorBuffers();
  bool WantsMarking();
  void RecountUsage();
  // No mutator is stopped while it holds the heap lock, so a pause stands in for that lock.
  void AssertAllocationStopped() const ABSL_ASSERT_EXCLUSIVE_LOCK(mutex_) { AssertInPause(); }

  CardTable cards_;
  RememberedSets remembered_sets_;
  SideTable compaction_table_{.shift = Compactor::kTableShift};
  G1Policy policy_;
  PeriodicGc periodic_gc_;
  ConcurrentRefinement refinement_;
  Prefaulter prefaulter_{*this};
  // Made once the regions are reserved.
  std::optional<G1Cycle> cycle_;
  // Carries the barrier's state for stores that pauses make.
  Mutator own_mutator_;

  // The heap lock. Pauses need not take it, and no safepoint is reached under it.
  Mutex mutex_{LockRank::kG1Allocation};
  G1AllocRegion alloc_region_;
  // Eden's regions, in the order of allocation. The next pause collects them all.
  std::vector<Region*> eden_ ABSL_GUARDED_BY(mutex_);
  size_t humongous_since_pause_ ABSL_GUARDED_BY(mutex_) = 0;

  // This and the next three change only under the PausePermit.
  Region* retained_old_region_ = nullptr;
  OverheadLimit overhead_limit_;
  // A thread was cancelled just before the collection of last resort. The next thread goes on from
  // there, or calls with short deadlines would never get that far.
  bool owes_last_resort_ = false;
  // Counts concurrent markings, and those of full collections.
  uint64_t markings_begun_ = 0;
  std::atomic<const char*> cycle_request_{nullptr};
  std::atomic<uint64_t> collections_{0};

  // Figures for Usage, which any thread may call.
  std::atomic<size_t> eden_regions_{0};
  std::atomic<size_t> survivor_bytes_{0};
  std::atomic<size_t> survivor_region_bytes_{0};
  std::atomic<size_t> old_used_bytes_{0};
  std::atomic<size_t> old_region_bytes_{0};
  // The bytes that have been promoted, or allocated as humongous, since the last marking began.
  std::atomic<size_t> grown_bytes_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_G1_COLLECTED_HEAP_H_
