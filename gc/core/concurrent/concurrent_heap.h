// What Shenandoah and ZGC share: a heap without generations, whose cycles mark
// and move objects beside the mutators.
//
// Cycles run on the collector's thread. A mutator that asks for a collection or
// runs out of memory takes the Turn, lends it to that thread and waits. So it can
// leave when it is cancelled, while the cycle goes on.
//
// Dead objects are never swept, and their classes may be gone. Between cycles
// the last marking's bitmap says what lies below each region's TAMS.
#ifndef GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_
#define GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "base/mutex.h"
#include "gc/core/concurrent/copy_space.h"
#include "gc/core/concurrent/cycle.h"
#include "gc/core/concurrent/cycle_policy.h"
#include "gc/core/concurrent/stacks.h"
#include "gc/core/heap/collected_heap.h"
#include "gc/core/heap/prefaulter.h"
#include "gc/core/verify/verifier.h"
#include "gc/workgang/background_thread.h"

namespace gangway::gc {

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
  // Those that wait for the running cycle to free memory.
  uint32_t stalled_threads() const { return stalled_threads_; }
  CyclePolicy& policy() { return policy_; }
  // The objects that a marking reached only from those waiting to be finalised.
  MarkBitmap& finalizable_marks() { return finalizable_marks_; }

  // While a marking runs: makes sure that it reaches the object.
  void KeepAlive(Object* object, PointerBuffer*& buffer) {
    if (object != nullptr && !marks().IsLive(object)) satb().Enqueue(buffer, object);
  }
  // While Mutator::clearing: whether this referent or root slot is to be cleared.
  // The answer holds if the field still refers to `target` afterwards.
  bool IsDoomed(void* field, Object* target);

  // These are for pauses. From the first on, mutators allocate only in new regions.
  void CloseRegions();
  void SetClearing(bool clearing);
  // Mutators that wait for memory try again.
  void OnMemoryFreed();

 protected:
  ConcurrentHeap(const HeapConfig& config, Host& host, MemoryAccount& account,
                 const CollectorTraits& traits);

  // `table`, unless null, is a side table of the collector's own.
  SetupError InitializeHeap(size_t reach, SideTable* table);
  void OnAttach(Mutator& mutator) override { mutator.clearing = clearing_; }

  // Runs the phases of one cycle, and ends it.
  virtual void Run(Cycle& cycle) = 0;
  // The verifier's check of a field that is not null, between cycles.
  virtual void CheckField(void* field, Object* target) = 0;

 private:
  struct Request {
    size_t minimum = 0;
    size_t desired = 0;
    bool humongous = false;
  };

  // A cycle that a mutator has asked for, with the rights that it needs. They are given up when
  // both the mutator and the collector's thread are done with them.
  struct Order {
    std::optional<GcLocker::Claim> claim;
    std::optional<Turn> turn;
    const char* cause = "";
    Effort effort = Effort::kUsual;
    bool done = false;
  };

  // allocation.cc
  Block AllocateNewTlab(Mutator& self, size_t minimum, size_t desired) final;
  Region* ClaimHumongous(Mutator& self, size_t bytes) final;
  void OnHumongousAllocated(std::span<Region> run) final;
  void Pace(Mutator& self, size_t bytes);
  Block TryCurrentRegion(const Request& request);
  Block TrySatisfy(const Request& request, bool rescuer);
  Block Satisfy(Mutator& self, const Request& request);
  Block AwaitRunningCycle(Mutator& self, const Request& request);
  Block Rescue(Mutator& self, const Request& request);
  void OnGrown(size_t bytes);

  void OnDetach(Mutator& /*mutator*/) final {}
  // Only Shenandoah's full collection closes the locker, and it waits.
  void RunDeferredCollection(Mutator& /*self*/) final {}
  void CollectForStress(Mutator& self, CollectionKind kind) final;
  void Inspect(Mutator& self, const char* cause, const std::function<void()>& action) final;

  // Goes before the collector's thread.
  void AwaitTurn(std::optional<Turn>& turn, Mutator& self, Turn::Mode mode);
  // These two fail if Host::IsCancelled.
  bool TakeTurnFor(Mutator& self, Order& order);
  bool PlaceAndAwait(Mutator& self, const std::shared_ptr<Order>& order);
  // False if there was none.
  bool RunPlacedOrder();
  void CollectAndWait(Mutator& self, const char* cause, Effort effort);
  void RequestCycle(const char* cause);
  void RunCycle(const Turn& turn, const char* cause, Effort effort);
  int64_t Step();
  void MakeWalkable();
  void VerifyIf(bool wanted, const Turn& turn, const Cycle& cycle);

  const CollectorTraits traits_;
  MarkBitmap finalizable_marks_{regions()};
  StackEpochs stacks_{*this};
  CopySpace copy_space_{*this};
  CyclePolicy policy_{*this};
  CycleSignals signals_;
  bool clearing_ = false;

  // The heap lock. No safepoint is reached under it.
  Mutex mutex_{LockRank::kConcurrentHeap};
  CondVar progressed_;
  std::atomic<uint32_t> stalled_threads_{0};
  // Counts the times that memory was freed, and the cycles that have ended.
  uint64_t progress_ = 0;
  // Placed and not yet begun. There is at most one, since it holds the Turn.
  std::shared_ptr<Order> placed_order_;
  std::atomic<uint64_t> cycles_ended_{0};
  std::atomic<bool> cycle_running_{false};
  // The region that TLABs are taken from, by CAS.
  std::atomic<Region*> current_{nullptr};
  // A thread collects for its own allocation, and is served first.
  std::atomic<bool> rescuing_{false};
  // Rescues in a row that left the heap all but full.
  uint32_t fruitless_rescues_ = 0;
  // Where the next rescue begins. It goes on from one that was cancelled, or calls with short
  // deadlines would never get past the least effort.
  Effort first_effort_ = Effort::kUrgent;

  std::atomic<const char*> requested_cause_{nullptr};
  std::atomic<uint32_t> turn_waiters_{0};
  Prefaulter prefaulter_{*this};
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_CONCURRENT_HEAP_H_
