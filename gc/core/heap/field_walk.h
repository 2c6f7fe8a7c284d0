// Visits an object's fields without knowing the collector at compile time. The verifier and the
// image writer use it.
#ifndef GANGWAY_GC_CORE_HEAP_FIELD_WALK_H_
#define GANGWAY_GC_CORE_HEAP_FIELD_WALK_H_

#include <cstdint>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// Calls `visit(void* field)` for every reference of an object, whatever their width.
template <typename Visit>
void ForEachFieldOfAnyWidth(CollectedHeap& heap, Object* object, Visit&& visit) {
  const Shape& shape = heap.model().ShapeOf(object);
  if (ReferenceSize(heap.config().collector) == sizeof(uint32_t)) {
    ObjectModel::ForEachField<uint32_t>(object, shape, visit);
  } else {
    ObjectModel::ForEachField<uint64_t>(object, shape, visit);
  }
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_FIELD_WALK_H_
