// The regions that one of G1's pauses copies into. Each worker takes pieces of them, called
// promotion-local allocation buffers (PLABs), so that it needs the lock only now and then.
#ifndef GANGWAY_GC_G1_TO_SPACE_H_
#define GANGWAY_GC_G1_TO_SPACE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/mutex.h"
#include "gc/core/space/block_offset_table.h"
#include "gc/core/space/region.h"

namespace gangway::gc {

class G1CollectedHeap;

enum class Destination : uint8_t { kSurvivor, kOld };

// A worker's own piece of a region, which it copies into.
struct Plab {
  char* top = nullptr;
  char* end = nullptr;
  // The destination has run out, so it is no use asking again.
  bool exhausted = false;
};

// The workers share it.
class ToSpace {
 public:
  ToSpace(G1CollectedHeap& heap, size_t max_survivor_regions);

  // Memory for an object that does not fit the PLAB, which it may refill; or null.
  char* Allocate(Destination destination, Plab& plab, size_t bytes);
  // Takes back the latest allocation of a worker that lost the race to copy.
  void Undo(Destination destination, Plab& plab, char* start, size_t bytes);
  void Retire(Destination destination, Plab& plab);
  // The old region that the next pause goes on filling, or null.
  Region* old_region() {
    ScopedLock lock(mutex_);
    return current_[static_cast<size_t>(Destination::kOld)];
  }
  size_t SurvivorBytes();

 private:
  Block Take(Destination destination, size_t minimum, size_t desired);
  void GiveBack(Destination destination, char* start, char* end);

  G1CollectedHeap& heap_;
  const size_t plab_bytes_;
  Mutex mutex_{LockRank::kCopySpace};
  const size_t max_survivor_regions_;
  std::vector<const Region*> survivors_ ABSL_GUARDED_BY(mutex_);
  std::array<Region*, 2> current_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_TO_SPACE_H_
