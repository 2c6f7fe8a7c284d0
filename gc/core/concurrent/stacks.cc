#include "gc/core/concurrent/stacks.h"

#include <algorithm>
#include <span>
#include <utility>

#include "gc/core/concurrent/concurrent_heap.h"

namespace gangway::gc {

// Only a ConcurrentHeap leaves a stack behind.
void Mutator::CatchUp() { static_cast<ConcurrentHeap*>(heap)->stacks().CatchUp(*this); }

void StackEpochs::BeginEpoch(Action action) {
  action_ = std::move(action);
  for (Mutator* mutator : heap_.mutators())
    StoreRelease(&mutator->stack_state, Mutator::kStackBehind);
}

bool StackEpochs::TryClaim(Mutator& mutator) {
  return CompareAndSwap(&mutator.stack_state, Mutator::kStackBehind, Mutator::kStackClaimed) ==
         Mutator::kStackBehind;
}

void StackEpochs::Process(Mutator& mutator, PointerBuffer*& buffer) {
  heap_.ForEachStackRoot(mutator, [&](Object** slot) { action_(slot, buffer); });
  StoreRelease(&mutator.stack_state, Mutator::kStackCurrent);
}

void StackEpochs::CatchUp(Mutator& mutator) {
  if (TryClaim(mutator)) {
    PointerBuffer* buffer = nullptr;
    Process(mutator, buffer);
    heap_.satb().Flush(buffer);
  }
  for (uint32_t round = 0; LoadAcquire(&mutator.stack_state) != Mutator::kStackCurrent; ++round) {
    BackOff(round);
  }
}

// It goes down the list, as a detach moves the last mutator into the gap. One
// that is claimed cannot run, and so cannot detach.
void StackEpochs::FinishEpoch() {
  size_t index = SIZE_MAX;
  auto claim_next = [&](std::span<Mutator* const> mutators) -> Mutator* {
    for (index = std::min(index, mutators.size()); index > 0;) {
      if (TryClaim(*mutators[--index])) return mutators[index];
    }
    return nullptr;
  };
  PointerBuffer* buffer = nullptr;
  while (Mutator* mutator = heap_.WithMutators(claim_next)) Process(*mutator, buffer);
  heap_.satb().Flush(buffer);
}

}  // namespace gangway::gc
