// The checks of -XX:+VerifyBeforeGC and -XX:+VerifyAfterGC that all collectors share. They need the
// world stopped, and each failure is fatal.
#ifndef GANGWAY_GC_CORE_VERIFY_VERIFIER_H_
#define GANGWAY_GC_CORE_VERIFY_VERIFIER_H_

#include <functional>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// A collector's own check of a reference that is not null.
using FieldCheck = std::function<void(void* field, Object* target)>;

// Checks that regions can be walked, that every root and field refers to the start of an object,
// that the counts of regions add up, and that unused memory is still mangled.
void VerifyHeap(CollectedHeap& heap, const FieldCheck& check_field);

// Traces the heap again, and checks that all that is reachable is marked. Call it after references
// have been processed.
void VerifyMarking(CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_VERIFY_VERIFIER_H_
