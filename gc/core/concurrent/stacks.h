// Lets Shenandoah and ZGC process threads' stacks outside the pauses, so that a pause does not grow
// with their depth.
//
// A pause begins an epoch by naming an action for every root, and flagging every stack as behind.
// Each stack is then claimed once and processed: by its own thread before that touches any root, or
// by the collector if the thread stays parked.
//
//   kStackCurrent --BeginEpoch--> kStackBehind --CAS--> kStackClaimed --> kStackCurrent
#ifndef GANGWAY_GC_CORE_CONCURRENT_STACKS_H_
#define GANGWAY_GC_CORE_CONCURRENT_STACKS_H_

#include <functional>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

class StackEpochs {
 public:
  // What an epoch does to each root. It may queue objects for marking in the buffer.
  using Action = std::function<void(Object** slot, PointerBuffer*& buffer)>;

  explicit StackEpochs(CollectedHeap& heap) : heap_(heap) {}

  // The world must be stopped, and the last epoch finished.
  void BeginEpoch(Action action);
  // Returns once this stack is current, whoever made it so.
  void CatchUp(Mutator& mutator);
  // Processes each stack that nobody has claimed. The next pause waits for the others.
  void FinishEpoch();

 private:
  static bool TryClaim(Mutator& mutator);
  void Process(Mutator& mutator, PointerBuffer*& buffer);

  CollectedHeap& heap_;
  Action action_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_STACKS_H_
