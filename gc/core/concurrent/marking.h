// The first half of a cycle of Shenandoah or ZGC: marking, and clearing weak fields. No pause here
// does work that grows with the live data, the depth of the stacks, the root slots or the
// references.
//
// Stacks and root slots are read after the first pause, not in it. That is safe because a thread
// processes its own stack before it goes on (see stacks.h), and because a mutator that reads a root
// slot keeps its object alive.
//
// The second pause decides what is dead, but the weak fields are cleared after it. From there until
// the collector's next pause, Mutator::clearing is set. A load of a weak field then gives null for
// a dead object, whether or not the field has been cleared yet.
#ifndef GANGWAY_GC_CORE_CONCURRENT_MARKING_H_
#define GANGWAY_GC_CORE_CONCURRENT_MARKING_H_

#include <functional>

#include "base/check.h"
#include "gc/core/concurrent/concurrent_heap.h"
#include "gc/core/concurrent/finalizer_trace.h"
#include "gc/core/mark/marker.h"

namespace gangway::gc {

// What a collector calls each phase.
struct MarkingPhases {
  const char* reset;
  const char* start;
  const char* roots;
  const char* mark;
  const char* end;
  const char* references;
};

// `Fields` has the loads that Marker needs, and also:
//   Object* Resolve(Field bits)          decodes a reference to the object's present address
//   Field Encode(Object*)
//   Object* LoadFinalizable(Field*)      is Load for a FinalizerTrace
template <typename Fields>
class ConcurrentMarking {
 public:
  using Field = typename Fields::Field;

  ConcurrentMarking(ConcurrentHeap& heap, Cycle& cycle, Effort effort, Fields fields)
      : heap_(heap),
        cycle_(cycle),
        fields_(fields),
        clear_soft_(effort == Effort::kClearSoft || heap.policy().ShouldClearSoft()),
        marker_(heap, fields),
        discovered_(heap.account()),
        finalizers_(heap, fields, clear_soft_, discovered_) {}
  // The object must outlive the collector's next pause, until which mutators may read the
  // finalizers' marks.
  ~ConcurrentMarking() {
    if (!cycle_.aborted()) finalizers_.ClearMarks();
  }

  // `on_start` runs in the first pause.
  void Run(const MarkingPhases& phases, const std::function<void()>& on_start) {
    cycle_.Uninterrupted(phases.reset, [&] {
      heap_.marks().ClearAll();
      marker_.Reserve();
    });
    cycle_.InPause(phases.start, [&] {
      on_start();
      Start();
    });
    cycle_.Uninterrupted(phases.roots, [&] { MarkRoots(); });
    for (bool ended = false; !ended && !cycle_.aborted();) {
      cycle_.Concurrently(phases.mark, [&](StopCondition stop) { return Trace(stop); });
      cycle_.InPause(phases.end, [&] { ended = TryEnd(); });
    }
    cycle_.Uninterrupted(phases.references, [&] { ProcessWeakFields(); });
    if (heap_.config().verify_after)
      cycle_.InPause("Verify Marking", [&] { VerifyMarking(heap_); });
  }

 private:
  Field* RootSlot(RootId id) { return static_cast<Field*>(heap_.roots().slot(id)); }

  void Start() {
    GW_ASSERT(!heap_.marking());
    heap_.CloseRegions();
    marker_.TakeSnapshot(clear_soft_);
    heap_.SetMarking(true);
    heap_.stacks().BeginEpoch(
        [&heap = heap_](Object** slot, PointerBuffer*& buffer) { heap.KeepAlive(*slot, buffer); });
  }

  void MarkRoots() {
    heap_.stacks().FinishEpoch();
    PointerBuffer* buffer = nullptr;
    for (RootId id = 1, limit = heap_.roots().limit(); id < limit; ++id) {
      if (heap_.roots().Is(id, RootKind::kStrong))
        heap_.KeepAlive(fields_.Load(RootSlot(id)), buffer);
    }
    heap_.satb().Flush(buffer);
  }

  bool TraceStrongly(StopCondition stop) {
    if (!marker_.Run(cycle_.gang(), stop)) return false;
    marker_.references().TakeDiscovered([&](Object* reference) {
      discovered_.Add(reference);
      if (heap_.model().ShapeOf(reference).strength == ReferenceStrength::kFinal) {
        finalizers_.Add(ReferentOf<Field>(reference));
      }
    });
    return true;
  }

  bool Trace(StopCondition stop) { return TraceStrongly(stop) && finalizers_.Run(stop); }

  // Tries to end the marking, in a pause. The mutators' last buffers can lead to any amount of
  // work. If it does not fit the budget, this returns false, and the marking goes on concurrently.
  bool TryEnd() {
    constexpr int64_t kBudget = 200 * kMicrosecond;
    heap_.FlushSatbBuffers();
    if (!TraceStrongly({.deadline = NowNanos() + kBudget}) || heap_.satb().size() != 0 ||
        !finalizers_.idle()) {
      return false;
    }
    heap_.SetMarking(false);
    heap_.SetClearing(true);
    return true;
  }

  // True if this call cleared it. A field that stays is brought up to date.
  bool ClearIfDead(Field* field) {
    const Field bits = LoadAcquire(field);
    if (heap_.WillBeCleared(field, fields_.Resolve(bits)))
      return CompareAndSwap(field, bits, 0) == bits;
    fields_.Load(field);
    return false;
  }

  // True if the reference is to be enqueued.
  bool Process(Object* reference) {
    Field* field = ReferentOf<Field>(reference);
    if (heap_.model().ShapeOf(reference).strength != ReferenceStrength::kFinal)
      return ClearIfDead(field);
    Object* referent = fields_.Load(field);
    return referent != nullptr && !heap_.marks().IsLive(referent) &&
           CompareAndSwap(NextOf<Field>(reference), 0, fields_.Encode(reference)) == 0;
  }

  // True if any slot was cleared.
  bool ClearDeadRoots() {
    RootStorage& roots = heap_.roots();
    bool cleared = false;
    for (RootId id = 1, limit = roots.limit(); id < limit; ++id) {
      if (roots.Is(id, RootKind::kStrong) || !ClearIfDead(RootSlot(id))) continue;
      roots.BeginUnloading(id);
      cleared = true;
    }
    // Nothing reads a dead object again.
    if (cleared) roots.FinishUnloading();
    return cleared;
  }

  void ProcessWeakFields() {
    Object* first = nullptr;
    Object* last = nullptr;
    while (Object* reference = discovered_.Take()) {
      if (!Process(reference)) continue;
      StoreRelaxed(DiscoveredOf<Field>(reference), fields_.Encode(first));
      first = reference;
      if (last == nullptr) last = reference;
    }
    const bool roots_cleared = ClearDeadRoots();
    // A mutator that sees a merged mark or a freed region must see the cleared fields too.
    std::atomic_thread_fence(std::memory_order_release);
    cycle_.AddLiveBytes(marker_.CountLiveBytes() + finalizers_.Merge());
    marker_.Abandon();
    if (first != nullptr) Enqueue(first, last);
    if (roots_cleared) heap_.host().OnWeakRootsCleared();
  }

  // The reference handler may take the list meanwhile.
  void Enqueue(Object* first, Object* last) {
    Field* head = RootSlot(RootStorage::kPendingReferences);
    for (;;) {
      const Field bits = LoadAcquire(head);
      StoreRelaxed(DiscoveredOf<Field>(last), fields_.Encode(fields_.Resolve(bits)));
      if (CompareAndSwap(head, bits, fields_.Encode(first)) == bits) break;
    }
    // A pause tells the host as it ends.
    if (!cycle_.world_stopped()) heap_.host().OnReferencesPending();
  }

  ConcurrentHeap& heap_;
  Cycle& cycle_;
  Fields fields_;
  const bool clear_soft_;
  Marker<Fields> marker_;
  AddressSet<Object> discovered_;
  FinalizerTrace<Fields> finalizers_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_MARKING_H_
