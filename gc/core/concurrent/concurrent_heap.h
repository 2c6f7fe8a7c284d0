// What Shenandoah and ZGC share: a heap without generations, whose cycles mark and move objects
// beside the mutators. This class allocates (see allocation.cc) and decides when a cycle runs. A
// subclass supplies the phases.
//
// Cycles run on the collector's thread, under the PausePermit. A mutator that asks for a
// collection, or runs out of memory, takes the permit itself, submits it to that thread in a
// CycleRequest, and waits. It does not run the cycle, so it can leave when it is cancelled, while
// the cycle goes on.
//
// Dead objects are never swept, and their classes may have been freed, so a region cannot be walked
// object by object. Between cycles, the last marking's bitmap says which objects lie below each
// region's TAMS.
#ifndef GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_
#define GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "base/mutex.h"
#include "gc/core/concurrent/copy_space.h"
#include "gc/core/concurrent/cycle_policy.h"
#include "gc/core/concurrent/effort.h"
#include "gc/core/concurrent/stacks.h"
#include "gc/core/cycle/cycle.h"
#include "gc/core/heap/collected_heap.h"
#include "gc/core/heap/overhead_limit.h"
#include "gc/core/heap/prefaulter.h"
#include "gc/core/verify/verifier.h"
#include "gc/workgang/background_thread.h"

namespace gangway::gc {

// What the shared code must know of Shenandoah or ZGC. The names are HotSpot's.
struct CollectorTraits {
  CycleStyle style;
  const char* pool;
  // The cause of a cycle that a failed allocation asks for.
  const char* stall_cause;
  // Whether a failed allocation stops the world for the rest of the running cycle.
  bool degenerates;
};

class ConcurrentHeap : public CollectedHeap {
 public:
  using CollectedHeap::Collect;
  void Collect(Mutator& self, CollectionKind kind, const char* cause) final;
  void CollectInShortPauses(Mutator& self, const char* cause) final { Collect(self, cause); }
  HeapUsage Usage() final;
  void SetLiveBytesLevel(size_t bytes) final;
  void Stop() final;
  bool IsKnownDead(Object* object) final { return !marks().IsLive(object); }

  // The rest is for the parts of a collector.
  StackEpochs& stacks() { return stacks_; }
  CopySpace& copy_space() { return copy_space_; }
  // The number of threads that are waiting for the running cycle to free memory.
  uint32_t stalled_threads() const { return stalled_threads_; }
  CyclePolicy& policy() { return policy_; }
  // The objects that a marking reached only from those waiting to be finalised.
  MarkBitmap& finalizable_marks() { return finalizable_marks_; }

  // While a marking runs: makes sure that it reaches the object.
  void KeepAlive(Object* object, PointerBuffer*& buffer) {
    if (object != nullptr && !marks().IsLive(object)) satb().Enqueue(buffer, object);
  }
  // Whether a referent or root slot refers to an object that the marking has found dead. Ask only
  // while Mutator::clearing is set. The answer holds if the field still refers to `target`
  // afterwards.
  bool WillBeCleared(void* field, Object* target);

  // For a pause: ends allocation in all present regions, so that mutators and copies go on in new
  // ones.
  void CloseRegions();
  // For a pause: sets Mutator::clearing.
  void SetClearing(bool clearing);
  // Wakes the stalled mutators, to try their allocations again.
  void OnMemoryFreed();

 protected:
  ConcurrentHeap(const HeapConfig& config, Host& host, MemoryAccount& account,
                 const CollectorTraits& traits);

  // `table`, unless null, is a side table of the collector's own.
  SetupError InitializeHeap(size_t reach, SideTable* table);
  void OnAttach(Mutator& mutator) override { mutator.clearing = clearing_; }

  // Runs the phases of one cycle, and ends it.
  virtual void Run(Cycle& cycle, Effort effort) = 0;
  // The verifier's check of a field that is not null, between cycles.
  virtual void CheckField(void* field, Object* target) = 0;

 private:
  struct AllocationRequest {
    size_t minimum = 0;
    size_t desired = 0;
    bool humongous = false;
  };

  // A cycle that a mutator has asked for, with the rights that it needs. The mutator and the
  // collector's thread share it, so the rights are given up when both are done with them.
  struct CycleRequest {
    std::optional<GcLocker::Claim> claim;
    std::optional<PausePermit> permit;
    const char* cause = "";
    Effort effort = Effort::kUsual;
    // Guarded by the heap's `mutex_`.
    bool done = false;
  };

  // allocation.cc
  Block AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) final;
  Region* ClaimHumongous(Mutator& self, size_t bytes) final;
  void OnHumongousAllocated(std::span<Region> series) final;
  void Pace(Mutator& self, size_t bytes);
  Block TryCurrentRegion(const AllocationRequest& request);
  // A thread that `has_collected` for this request may also use the regions reserved for copies.
  Block TrySatisfy(const AllocationRequest& request, bool has_collected);
  Block Satisfy(Mutator& self, const AllocationRequest& request);
  Block AwaitRunningCycle(Mutator& self, const AllocationRequest& request);
  Block CollectForAllocation(Mutator& self, const AllocationRequest& request);
  void OnGrown(size_t bytes);

  void OnDetach(Mutator& /*mutator*/) final {}
  // No collection is ever put off here. The only one that needs the locker, Shenandoah's full one,
  // waits for it.
  void RunDeferredCollection(Mutator& /*self*/) final {}
  void CollectForStress(Mutator& self, CollectionKind kind) final;
  void Inspect(Mutator& self, const char* cause, const std::function<void()>& action) final;

  // Takes the permit for a mutator. The collector's thread starts no cycle of its own while one is
  // waiting here.
  void AwaitPermit(std::optional<PausePermit>& permit, Mutator& self, PausePermit::Mode mode);
  // These two fail if Host::IsCancelled.
  bool TakePermitFor(Mutator& self, CycleRequest& cycle_request);
  bool SubmitAndAwait(Mutator& self, const std::shared_ptr<CycleRequest>& cycle_request);
  // False if there was none.
  bool RunSubmittedCycle();
  void CollectAndWait(Mutator& self, const char* cause, Effort effort);
  void RequestCycle(const char* cause);
  void RunCycle(const PausePermit& permit, const char* cause, Effort effort);
  int64_t Step();
  // Covers dead objects with fillers, for the verifier and for heap dumps.
  void MakeWalkable();
  void VerifyIf(bool wanted, const PausePermit& permit, const Cycle& cycle);

  const CollectorTraits traits_;
  MarkBitmap finalizable_marks_{regions()};
  StackEpochs stacks_{*this};
  CopySpace copy_space_{*this};
  CyclePolicy policy_{*this};
  CycleSignals signals_;
  // It changes only in a pause.
  bool clearing_ = false;

  // The heap lock. No safepoint is reached under it.
  Mutex mutex_{LockRank::kConcurrentHeap};
  CondVar progressed_;
  std::atomic<uint32_t> stalled_threads_{0};
  // Rises whenever memory is freed or a cycle ends, which is what stalled threads wait for.
  uint64_t progress_ ABSL_GUARDED_BY(mutex_) = 0;
  // A request that has been submitted and not yet begun. There is at most one, since it holds the
  // permit.
  std::shared_ptr<CycleRequest> submitted_ ABSL_GUARDED_BY(mutex_);
  std::atomic<uint64_t> cycles_ended_{0};
  std::atomic<bool> cycle_running_{false};
  // The region that TLABs are taken from, by CAS.
  std::atomic<Region*> current_{nullptr};
  // A thread is collecting for its own allocation. Others take no region meanwhile, so that it is
  // served first.
  std::atomic<bool> collecting_for_allocation_{false};
  OverheadLimit overhead_limit_;
  // The effort with which the next CollectForAllocation begins. It goes on from where a cancelled
  // one stopped, or calls with short deadlines would never get past the least effort. Only the
  // holder of the permit uses it.
  Effort first_effort_ = Effort::kUrgent;

  std::atomic<const char*> requested_cause_{nullptr};
  std::atomic<uint32_t> permit_waiters_{0};
  Prefaulter prefaulter_{*this};
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_
