// Stacks are processed outside the pauses. A pause begins an epoch, which leaves
// every stack behind. Each is then claimed once: by its own thread before it
// goes on, or by the collector if the thread stays parked.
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

  // In a pause, after the last epoch was finished.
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
