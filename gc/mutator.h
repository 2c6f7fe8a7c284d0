#ifndef GANGWAY_GC_MUTATOR_H_
#define GANGWAY_GC_MUTATOR_H_

#include <cstddef>
#include <cstdint>

#include "gc/heap_config.h"

namespace gangway::gc {

class Heap;

// What allocation and the barriers need of a thread. The runtime's thread
// derives from it, so each field is one load away from the thread register.
class Mutator {
 public:
  // Zeroed, aligned memory from the TLAB, or null: then call Heap::AllocateSlow.
  void* TryAllocate(size_t bytes) {
    char* start = tlab_top;
    if (static_cast<size_t>(tlab_end - start) < bytes) [[unlikely]]
      return nullptr;
    tlab_top = start + bytes;
    return start;
  }

  // Call after every stop or blocking call, before touching a root: a
  // concurrent collector may have begun a phase without seeing this stack.
  void OnResume() {}

  char* tlab_top = nullptr;
  char* tlab_end = nullptr;
  char* heap_base = nullptr;
  Heap* heap = nullptr;
  Collector collector = Collector::kG1;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_MUTATOR_H_
