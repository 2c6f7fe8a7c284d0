#include "gc/core/concurrent/stacks.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/check.h"
#include "gc/core/concurrent/concurrent_heap.h"

namespace gangway::gc {

// Only a ConcurrentHeap leaves a stack behind.
void Mutator::CatchUp() { static_cast<ConcurrentHeap*>(heap)->stacks().CatchUp(*this); }

void StackEpochs::BeginEpoch(Action action) {
  action_ = std::move(action);
  for (Mutator* mutator : heap_.mutators()) {
    GW_ASSERT(LoadAcquire(&mutator->stack_state) == Mutator::kStackCurrent);
    StoreRelease(&mutator->stack_state, Mutator::kStackBehind);
  }
}

bool StackEpochs::TryClaim(Mutator& mutator) {
  return CompareAndSwap(&mutator.stack_state, Mutator::kStackBehind, Mutator::kStackClaimed) ==
         Mutator::kStackBehind;
}

void StackEpochs::Process(Mutator& mutator, PointerBuffer*& buffer) {
  GW_ASSERT(LoadRelaxed(&mutator.stack_state) == Mutator::kStackClaimed);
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

// The lock on the list is released while each stack is processed. Going from the end downwards
// misses nobody, since a detach moves the last mutator into the gap. A mutator that is claimed
// cannot run, and so cannot detach.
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
