// A mutator is a thread that allocates and changes objects, as opposed to the collector's threads.
// This class holds all that allocation and the barriers need to know about one. The runtime's
// JavaThread derives from it, so each field is one load away from the thread register.
//
// The flags and colours are copies of the heap's state. The heap writes them as the mutator
// attaches and otherwise only in a pause, so the mutator reads them without synchronization.
#ifndef GANGWAY_GC_MUTATOR_H_
#define GANGWAY_GC_MUTATOR_H_

#include <cstddef>
#include <cstdint>

#include "gc/heap_config.h"

namespace gangway::gc {

class Heap;
struct PointerBuffer;

class Mutator {
 public:
  // See gc/core/concurrent/stacks.h.
  enum StackState : uint8_t { kStackCurrent, kStackBehind, kStackClaimed };

  // Zeroed, aligned memory from the TLAB, or null: then call Heap::AllocateSlow.
  void* TryAllocate(size_t bytes) {
    char* start = tlab_top;
    if (static_cast<size_t>(tlab_end - start) < bytes) [[unlikely]]
      return nullptr;
    tlab_top = start + bytes;
    return start;
  }

  // The bytes that it has allocated since it was attached. Only its own thread may ask, or one that
  // has stopped it.
  uint64_t allocated_bytes() const { return claimed_bytes - (tlab_end - tlab_top); }

  // Call after every stop or blocking call, before touching a root: a
  // concurrent collector may have begun a phase without seeing this stack.
  // Whoever has stopped a mutator calls it too, before reading that one's roots.
  void OnResume() {
    if (__atomic_load_n(&stack_state, __ATOMIC_ACQUIRE) != kStackCurrent) [[unlikely]]
      CatchUp();
  }

  // The free part of the thread-local allocation buffer (TLAB).
  char* tlab_top = nullptr;
  char* tlab_end = nullptr;
  char* heap_base = nullptr;
  // G1: the card of an address is at card_bias + (address >> kCardShift).
  uintptr_t card_bias = 0;
  // One byte for each region, whose meaning the collector defines. To index it, shift the bits of a
  // reference field right by field_region_shift.
  const uint8_t* region_states = nullptr;
  uint8_t field_region_shift = 0;
  // A marking runs, and the barriers must queue what it could miss.
  bool marking = false;
  // A marking has ended, and weak fields may still refer to what it found dead.
  bool clearing = false;
  // Shenandoah: fields may refer to the collection set.
  bool forwarding = false;
  uint8_t stack_state = kStackCurrent;
  Collector collector = Collector::kG1;
  // ZGC: the colours that a load must heal, and the heap's base minus the good colour.
  uint64_t bad_colours = 0;
  uintptr_t colour_bias = 0;
  Heap* heap = nullptr;

  // The rest is private to the heap.
  PointerBuffer* satb_buffer = nullptr;
  PointerBuffer* young_card_buffer = nullptr;
  PointerBuffer* dirty_card_buffer = nullptr;
  // All that it has taken from the heap, including the free part of its TLAB.
  uint64_t claimed_bytes = 0;
  uint32_t tlab_bytes = 0;
  uint32_t tlab_waste_limit = 0;
  uint32_t critical_depth = 0;
  // Its place in the heap's list of mutators.
  uint32_t attach_index = 0;

 private:
  [[gnu::cold]] void CatchUp();
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_MUTATOR_H_
