// Applies the rules of java.lang.ref. A trace does not follow the referent of a weak Reference, but
// reports the Reference here, which is called discovering it. When the trace is complete, each one
// whose referent was not reached is cleared and put on the pending list. A final reference instead
// keeps its referent, and all that this reaches, for the finalizer.
//
// Discovered references are noted outside the heap, and noting one twice does no harm.
#ifndef GANGWAY_GC_CORE_MARK_REFERENCE_PROCESSOR_H_
#define GANGWAY_GC_CORE_MARK_REFERENCE_PROCESSOR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/atomics.h"
#include "base/mutex.h"
#include "gc/core/mark/address_set.h"
#include "gc/core/space/object_model.h"
#include "gc/root_storage.h"
#include "gc/shape.h"

namespace gangway::gc {

// A `Tracer` stands for the trace, and has:
//   Object* Load(Field*)
//   void Store(Field*, Object*)       stores, and does what the collector's barrier would
//   void StoreRoot(Field*, Object*)
//   Object* Survivor(Object*)         the object's present address, or null if it was not reached
//   void KeepAlive(Field*)            adds the field to the trace
//   void Drain()                      finishes the trace, which may discover more
template <typename Field>
class ReferenceProcessor {
 public:
  ReferenceProcessor(const ObjectModel& model, RootStorage& roots, MemoryAccount& account)
      : model_(model),
        roots_(roots),
        account_(account),
        discovered_(account),
        precleaned_(account) {}

  // Whether a trace should leave the referent alone, and call Discover.
  static bool IsWeak(Object* reference, const Shape& shape, bool clear_soft) {
    switch (shape.strength) {
      case ReferenceStrength::kStrong:
        return false;
      case ReferenceStrength::kSoft:
        return clear_soft;
      case ReferenceStrength::kFinal:
        return LoadRelaxed(NextOf<Field>(reference)) == 0;
      default:
        return true;
    }
  }

  void EnsureWorkers(uint32_t workers) {
    if (batches_.size() < workers) batches_.resize(workers);
  }
  void Discover(uint32_t worker_id, Object* reference) {
    Batch& batch = batches_[worker_id];
    batch.references[batch.count++] = reference;
    if (batch.count == batch.references.size()) Flush(batch);
  }

  // Beside the mutators, drops references whose referent has turned out to be
  // live, so that the pause has fewer. False if `should_stop` cut it short.
  template <typename Tracer, typename ShouldStop>
  bool Preclean(Tracer& tracer, ShouldStop should_stop) {
    for (Batch& batch : batches_) Flush(batch);
    while (!Discovered().empty()) {
      if (should_stop()) return false;
      Object* reference = Discovered().Take();
      Object* referent = tracer.Load(ReferentOf<Field>(reference));
      if (referent != nullptr && tracer.Survivor(referent) == nullptr) precleaned_.Add(reference);
    }
    return true;
  }

  // Decides the fate of every discovered reference: first soft, weak and final ones, and phantom
  // ones after the finalizers' objects have been traced. The strong trace must be complete.
  template <typename Tracer>
  void Process(Tracer& tracer) {
    AddressSet<Object> phantoms(account_);
    AddressSet<Object> finalizable(account_);
    for (;;) {
      TakeDiscovered([&](Object* reference) {
        const Shape& shape = model_.ShapeOf(reference);
        if (shape.strength == ReferenceStrength::kPhantom) {
          phantoms.Add(reference);
        } else if (shape.strength != ReferenceStrength::kFinal) {
          ClearIfDead(tracer, reference);
        } else if (IsWeak(reference, shape, false) && !FollowReferent(tracer, reference)) {
          tracer.Store(NextOf<Field>(reference), reference);
          Enqueue(tracer, reference);
          finalizable.Add(reference);
        }
      });
      if (finalizable.empty()) break;
      while (Object* reference = finalizable.Take()) tracer.KeepAlive(ReferentOf<Field>(reference));
      tracer.Drain();
    }
    while (Object* reference = phantoms.Take()) ClearIfDead(tracer, reference);
  }

  // Removes and visits every discovered reference. No worker may be tracing.
  template <typename Visit>
  void TakeDiscovered(Visit visit) {
    for (Batch& batch : batches_) Flush(batch);
    while (Object* reference = precleaned_.Take()) visit(reference);
    while (Object* reference = Discovered().Take()) visit(reference);
  }

  void Abandon() {
    batches_.clear();
    Discovered().Clear();
    precleaned_.Clear();
  }

 private:
  // What one worker has found since it last took the lock.
  struct Batch {
    size_t count = 0;
    std::array<Object*, 63> references;
  };

  // The lock only keeps tracing workers apart. This accessor is for the thread that drives them,
  // while none is running, so Clang's check is off.
  AddressSet<Object>& Discovered() ABSL_NO_THREAD_SAFETY_ANALYSIS { return discovered_; }

  void Flush(Batch& batch) {
    ScopedLock lock(lock_);
    while (batch.count != 0) discovered_.Add(batch.references[--batch.count]);
  }

  // Updates a referent that has moved. False if it is dead.
  template <typename Tracer>
  static bool FollowReferent(Tracer& tracer, Object* reference) {
    Object* referent = tracer.Load(ReferentOf<Field>(reference));
    if (referent == nullptr) return true;
    Object* survivor = tracer.Survivor(referent);
    if (survivor == nullptr) return false;
    if (survivor != referent) tracer.Store(ReferentOf<Field>(reference), survivor);
    return true;
  }

  template <typename Tracer>
  void ClearIfDead(Tracer& tracer, Object* reference) {
    if (FollowReferent(tracer, reference)) return;
    StoreRelaxed(ReferentOf<Field>(reference), 0);
    Enqueue(tracer, reference);
  }

  template <typename Tracer>
  void Enqueue(Tracer& tracer, Object* reference) {
    auto* head = static_cast<Field*>(roots_.slot(RootStorage::kPendingReferences));
    tracer.Store(DiscoveredOf<Field>(reference), tracer.Load(head));
    tracer.StoreRoot(head, reference);
  }

  const ObjectModel model_;
  RootStorage& roots_;
  MemoryAccount& account_;
  std::vector<Batch> batches_;
  SpinLock lock_{LockRank::kDiscoveredReferences};
  AddressSet<Object> discovered_ ABSL_GUARDED_BY(lock_);
  AddressSet<Object> precleaned_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_MARK_REFERENCE_PROCESSOR_H_
