#ifndef GANGWAY_GC_CORE_REFERENCE_PROCESSOR_H_
#define GANGWAY_GC_CORE_REFERENCE_PROCESSOR_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "gc/charged_vector.h"
#include "gc/core/atomics.h"
#include "gc/core/object_model.h"
#include "gc/root_storage.h"
#include "gc/shape.h"

namespace gangway::gc {

// Applies java.lang.ref's rules to the references that a trace has put aside.
// They are listed off the heap, and listing one twice does no harm.
//
// A Tracer has:
//   Object* Load(Field*)
//   void Store(Field*, Object*)       with whatever the collector must remember
//   void StoreRoot(Field*, Object*)
//   Object* Survivor(Object*)         where it is now, or null if the trace missed it
//   void KeepAlive(Field*)            adds the field to the trace
//   void Drain()                      finishes the trace, which may discover more
template <typename Field>
class ReferenceProcessor {
 public:
  using List = ChargedVector<Object*>;

  ReferenceProcessor(const ObjectModel& model, RootStorage& roots, MemoryAccount& account)
      : model_(model), roots_(roots), account_(account), precleaned_(account) {}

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
    while (discovered_.size() < workers) discovered_.emplace_back(account_);
  }
  void Discover(uint32_t worker_id, Object* reference) {
    discovered_[worker_id].push_back(reference);
  }

  // Beside the mutators, drops references whose referent has turned out to be
  // live, so that the pause has fewer. False if `should_stop` cut it short.
  template <typename Tracer, typename ShouldStop>
  bool Preclean(Tracer& tracer, ShouldStop should_stop) {
    for (List& list : discovered_) {
      for (; !list.empty(); list.pop_back()) {
        if (should_stop()) return false;
        Object* referent = tracer.Load(ReferentOf<Field>(list.back()));
        if (referent != nullptr && tracer.Survivor(referent) == nullptr) {
          precleaned_.push_back(list.back());
        }
      }
    }
    return true;
  }

  // Clears and enqueues by falling strength. The strong trace must be complete.
  template <typename Tracer>
  void Process(Tracer& tracer) {
    List phantoms(account_);
    for (List batch = TakeDiscovered(); !batch.empty(); batch = TakeDiscovered()) {
      List finalizable(account_);
      for (size_t i = 0; i < batch.size(); ++i) {
        __builtin_prefetch(batch[std::min(i + kLookahead, batch.size() - 1)], 1);
        Object* reference = batch[i];
        const Shape& shape = model_.ShapeOf(reference);
        if (shape.strength == ReferenceStrength::kPhantom) {
          phantoms.push_back(reference);
        } else if (shape.strength != ReferenceStrength::kFinal) {
          ClearIfDead(tracer, reference);
        } else if (IsWeak(reference, shape, false) && !FollowReferent(tracer, reference)) {
          tracer.Store(NextOf<Field>(reference), reference);
          Enqueue(tracer, reference);
          finalizable.push_back(reference);
        }
      }
      if (finalizable.empty()) break;
      for (Object* reference : finalizable) tracer.KeepAlive(ReferentOf<Field>(reference));
      tracer.Drain();
    }
    for (Object* reference : phantoms) ClearIfDead(tracer, reference);
  }

  List TakeDiscovered() {
    List all(account_);
    all.swap(precleaned_);
    for (List& list : discovered_) {
      all.insert(all.end(), list.begin(), list.end());
      Discard(list);
    }
    return all;
  }

  void Abandon() { TakeDiscovered(); }

 private:
  static constexpr size_t kLookahead = 12;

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
  std::vector<List> discovered_;
  List precleaned_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_REFERENCE_PROCESSOR_H_
