// Where machine code finds the parts of a JavaThread, as distances in bytes from its start.

#ifndef GANGWAY_RUNTIME_THREAD_THREAD_LAYOUT_H_
#define GANGWAY_RUNTIME_THREAD_THREAD_LAYOUT_H_

#include <cstdint>

#include "runtime/thread/java_thread.h"

namespace gangway {

struct ThreadLayout {
  explicit ThreadLayout(const JavaThread& thread) : start(&thread) {}

  int32_t Of(const void* part) const {
    return static_cast<int32_t>(static_cast<const char*>(part) -
                                reinterpret_cast<const char*>(start));
  }

  // Any thread will do as the model.
  const JavaThread* start;
  int32_t limit = Of(&start->limit_);
  int32_t metaspace = Of(&start->metaspace_base_);
  int32_t root_slots = Of(&start->root_slots_);
  int32_t heap_base = Of(&start->heap_base);
  int32_t tlab_top = Of(&start->tlab_top);
  int32_t tlab_end = Of(&start->tlab_end);
  int32_t card_bias = Of(&start->card_bias);
  int32_t region_states = Of(&start->region_states);
  int32_t field_region_shift = Of(&start->field_region_shift);
  int32_t marking = Of(&start->marking);
  int32_t forwarding = Of(&start->forwarding);
  int32_t bad_colours = Of(&start->bad_colours);
  int32_t colour_bias = Of(&start->colour_bias);
  int32_t virtual_thread = Of(&start->virtual_thread);
  int32_t object_root = Of(&start->identity.object_root);
  int32_t locks_begin = Of(&start->locks.begin_);
  int32_t locks_end = Of(&start->locks.end_);
  int32_t locks_capacity_end = Of(&start->locks.capacity_end_);
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_THREAD_LAYOUT_H_
