#ifndef GANGWAY_GC_G1_YOUNG_COLLECTION_H_
#define GANGWAY_GC_G1_YOUNG_COLLECTION_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "base/memory/charged_vector.h"
#include "gc/core/heap/pause.h"
#include "gc/core/mark/reference_processor.h"
#include "gc/g1/evacuator.h"
#include "gc/g1/policy.h"
#include "gc/g1/to_space.h"
#include "gc/workgang/sub_tasks.h"
#include "gc/workgang/task_queue.h"

namespace gangway::gc {

// One young or mixed pause. Mutators' TLABs and card buffers must have been taken in.
class YoungCollection final : public QueuedGangTask<Evacuator::Task> {
 public:
  // `eden` is in the order of allocation.
  YoungCollection(G1CollectedHeap& heap, Pause& pause, const PausePlan& plan,
                  const std::vector<Region*>& eden);

  PauseStats Run();

  void Work(uint32_t worker_id) override;

 private:
  using Field = Evacuator::Field;
  struct Tracer;

  void GatherCards();
  void Merge(RememberedSet& set);
  void BuildCollectionSet();
  void Evacuate();
  void ScanRoots(uint32_t worker_id);
  bool ScanSomeCards(Evacuator& evacuator);
  void Drain(uint32_t worker_id);
  void ProcessWeakReferences();
  void FreeCollectionSet();
  void ReclaimHumongous();
  void RedirtyCards();
  void SumUp();

  G1CollectedHeap& heap_;
  RegionTable& regions_;
  Pause& pause_;
  const PausePlan& plan_;
  const std::vector<Region*>& eden_;
  PauseStats stats_;

  ChargedVector<CardIndex> cards_;
  std::vector<Region*> collected_;
  std::vector<Region*> promoted_;
  std::vector<Region*> survivors_;
  std::vector<Region*> humongous_;
  ToSpace to_space_;
  ReferenceProcessor<Field> references_;
  std::deque<Evacuator> evacuators_;

  SequentialSubTasksDone stack_claims_;
  SequentialSubTasksDone root_claims_;
  SequentialSubTasksDone promoted_claims_;
  SequentialSubTasksDone card_claims_;
  RootId root_limit_ = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_YOUNG_COLLECTION_H_
