// The eden region that is being filled. All mutators take their TLABs from it by CAS, with no lock.
#ifndef GANGWAY_GC_G1_ALLOC_REGION_H_
#define GANGWAY_GC_G1_ALLOC_REGION_H_

#include <atomic>
#include <cstddef>

#include "gc/core/space/object_model.h"
#include "gc/core/space/region.h"

namespace gangway::gc {

class G1AllocRegion {
 public:
  Block TryAllocate(size_t minimum, size_t desired) {
    Region* region = current();
    return region == nullptr ? Block() : region->Allocate(minimum, desired);
  }
  Region* current() const { return current_.load(std::memory_order_acquire); }

  // These need the heap's lock, or a pause.
  void Install(Region* region) { current_.store(region, std::memory_order_release); }
  // Takes the rest of the region and covers it with a filler, so that a thread which still sees
  // this region can allocate nothing in it.
  void Retire() {
    const Block tail = TryAllocate(kObjectAlignment, SIZE_MAX);
    ObjectModel::Fill(tail.start, tail.start + tail.bytes);
    Install(nullptr);
  }

 private:
  std::atomic<Region*> current_{nullptr};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_ALLOC_REGION_H_
