#ifndef GANGWAY_GC_MUTATOR_H_
#define GANGWAY_GC_MUTATOR_H_

#include <cstddef>
#include <cstdint>

#include "gc/heap_config.h"

namespace gangway::gc {

class Heap;
struct PointerBuffer;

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
  // G1: the card of an address is at card_bias + (address >> kCardShift).
  uintptr_t card_bias = 0;
  // One byte a region, which the collector defines. A field's bits, shifted
  // right by field_region_shift, index it.
  const uint8_t* region_states = nullptr;
  uint8_t field_region_shift = 0;
  // Overwritten references must go to the SATB queue.
  bool marking = false;
  Collector collector = Collector::kG1;
  Heap* heap = nullptr;

  // The rest is private to the heap.
  PointerBuffer* satb_buffer = nullptr;
  PointerBuffer* young_card_buffer = nullptr;
  PointerBuffer* dirty_card_buffer = nullptr;
  uint32_t tlab_bytes = 0;
  uint32_t tlab_waste_limit = 0;
  uint32_t critical_depth = 0;
  uint32_t attach_index = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_MUTATOR_H_
