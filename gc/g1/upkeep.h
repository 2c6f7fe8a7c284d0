#ifndef GANGWAY_GC_G1_UPKEEP_H_
#define GANGWAY_GC_G1_UPKEEP_H_

#include <cstddef>
#include <cstdint>

namespace gangway::gc {

class G1CollectedHeap;

// What the marking thread does between cycles: it gives memory back, and it
// collects on behalf of mutators that have stopped allocating.
class Upkeep {
 public:
  explicit Upkeep(G1CollectedHeap& heap) : heap_(heap) {}

  // In each pause that a mutator causes.
  void OnMutatorPause();
  // For a mutator that has taken regions.
  void OnAllocated(size_t bytes);
  // Returns when to run again.
  int64_t Run();

  // An idle collection is under way, which leaves no garbage that it can reclaim.
  bool shrinking() const { return shrinking_; }

 private:
  // The cause of the pause that is due now, or null; otherwise it lowers `next`.
  const char* DuePause(int64_t now, int64_t& next);

  G1CollectedHeap& heap_;
  // Between the markings of an idle heap that is above the host's level.
  int64_t recheck_interval_ = 0;
  bool shrinking_ = false;
  // The thread will run again by itself.
  bool scheduled_ = false;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_UPKEEP_H_
