#include "gc/g1/refinement.h"

#include "base/os/process_fence.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {

ConcurrentRefinement::ConcurrentRefinement(G1CollectedHeap& heap)
    : heap_(heap),
      thread_("G1 Refine", heap.account(), heap.host().cpu(), [this] { return Step(); }) {
  // Refine needs the fence whatever the heap's host does, so the heap registers for itself. The
  // runtime registers too, for its safepoints, and a second time costs only a system call. If the
  // system refuses, the first fence fails, which Refine handles.
  EnableProcessFence();
}

void ConcurrentRefinement::OnBufferFull(PointerBuffer*& buffer) {
  PointerQueueSet& queue = heap_.cards().dirty_queue();
  if (CanRefine() && queue.size() >= 2 * threshold_ && has_started_) {
    if (const auto id = helper_ids_.TryClaim()) {
      cards_by_mutators_ += buffer->size;
      Refine(buffer, caches_[*id]);
      helper_ids_.Release(*id);
      return;
    }
  }
  queue.Flush(buffer);
  if (CanRefine() && queue.size() >= threshold_) thread_.Wake();
}

int64_t ConcurrentRefinement::Step() {
  if (!has_started_) {
    caches_.resize(kHelperIds);
    has_started_ = true;
  }
  heap_.breakpoints().At("Refine");
  PointerQueueSet& queue = heap_.cards().dirty_queue();
  FromCardCache cache;
  for (;;) {
    SuspendibleSet::Membership member(heap_.suspendible());
    PointerBuffer* buffer =
        member && CanRefine() && queue.size() > threshold_ / 2 ? queue.Take() : nullptr;
    if (buffer == nullptr) return kNever;
    cards_by_thread_ += buffer->size;
    Refine(buffer, cache);
  }
}

void ConcurrentRefinement::Refine(PointerBuffer*& buffer, FromCardCache& cache) {
  CardTable& cards = heap_.cards();
  const RegionTable& regions = heap_.regions();
  for (void* card : buffer->entries()) StoreRelaxed(static_cast<uint8_t*>(card), kCleanCard);
  // From here on, a store that the scan misses will find its card clean.
  if (!FenceEveryThread()) {
    can_fence_ = false;
    AwaitEarlierStores();
  }

  cache.Clear();
  const int shift = regions.region_shift() - NarrowReference::kShift;
  PointerBuffer* young_cards = nullptr;
  for (void* card : buffer->entries()) {
    const CardIndex index = cards.IndexOfCard(card);
    const Region& region = cards.RegionOf(index);
    uint8_t seen = 0;
    cards.ForEachField(index, region, region.top, [&](const CardTable::Field* field) {
      const size_t target = LoadAcquire(field) >> shift;
      const uint8_t state = LoadRelaxed(regions.states() + target);
      seen |= state;
      if ((state & kTrackedBit) != 0 && target != region.index) {
        cache.Add(heap_.remembered_sets(), target, index);
      }
    });
    if ((seen & kYoungBit) != 0) cards.DirtyYoung(index, young_cards);
  }
  cards.young_queue().Flush(young_cards);
  cards.dirty_queue().Release(buffer);
}

}  // namespace gangway::gc
