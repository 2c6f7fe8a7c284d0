// One young or mixed pause of G1. Its collection set is all of eden, all survivor regions and, in a
// mixed pause, some old ones. Whatever in those can be reached from the roots or from the dirty
// cards is copied out, by one Evacuator for each worker, and the regions are freed. Run gives the
// steps.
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

// The mutators' TLABs must have been retired, and their card buffers flushed.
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
  // Adds the cards of a remembered set to those that will be scanned, each once.
  void Merge(RememberedSet& set);
  void BuildCollectionSet();
  void Evacuate();
  void ScanRoots(uint32_t worker_id);
  bool ScanSomeCards(Evacuator& evacuator);
  void Drain(uint32_t worker_id);
  void ProcessWeakReferences();
  void FreeCollectionSet();
  void ReclaimHumongous();
  // Queues, for the next pause, the cards of old objects that now refer to survivors.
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
