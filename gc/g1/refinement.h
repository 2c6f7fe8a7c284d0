// Refinement scans dirty cards between pauses and enters them in the remembered sets, so that a
// pause has few left to scan. A thread of its own does it once many are queued. If that thread
// falls behind, each mutator refines the cards that it has dirtied.
#ifndef GANGWAY_GC_G1_REFINEMENT_H_
#define GANGWAY_GC_G1_REFINEMENT_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "gc/core/heap/pointer_queue.h"
#include "gc/g1/remembered_set.h"
#include "gc/workgang/background_thread.h"
#include "gc/workgang/free_id_set.h"

namespace gangway::gc {

class G1CollectedHeap;

class ConcurrentRefinement {
 public:
  explicit ConcurrentRefinement(G1CollectedHeap& heap);

  // Refines or queues a mutator's full buffer of dirty cards. It never waits.
  void OnBufferFull(PointerBuffer*& buffer);

  // These two are for pauses. Refinement walks objects, so it is off while dead
  // ones are being scrubbed.
  void set_enabled(bool enabled) { enabled_ = enabled; }
  // How many queued cards may be left to the next pause.
  void set_threshold(size_t cards) { threshold_ = cards; }

  void Stop() { thread_.Stop(); }

  uint64_t cards_by_thread() const { return cards_by_thread_; }
  uint64_t cards_by_mutators() const { return cards_by_mutators_; }

 private:
  static constexpr uint32_t kHelperIds = 8;

  bool CanRefine() const { return enabled_ && can_fence_; }
  int64_t Step();
  void Refine(PointerBuffer*& buffer, FromCardCache& cache);

  G1CollectedHeap& heap_;
  bool enabled_ = true;
  // Once the system has refused the process-wide fence, pauses handle all the cards.
  std::atomic<bool> can_fence_{true};
  size_t threshold_ = 0;
  // Set once `caches_` has been made, which the thread does as it first runs.
  std::atomic<bool> has_started_{false};
  FreeIdSet helper_ids_{kHelperIds};
  // A mutator that refines borrows an id, and with it one of these.
  std::vector<FromCardCache> caches_;
  std::atomic<uint64_t> cards_by_thread_{0};
  std::atomic<uint64_t> cards_by_mutators_{0};
  BackgroundThread thread_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_REFINEMENT_H_
