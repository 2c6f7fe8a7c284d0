// Checks that need the world stopped. Each failure is fatal.
#ifndef GANGWAY_GC_CORE_VERIFY_VERIFIER_H_
#define GANGWAY_GC_CORE_VERIFY_VERIFIER_H_

#include <functional>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// A collector's own check of a reference that is not null.
using FieldCheck = std::function<void(void* field, Object* target)>;

// Regions can be walked, every root and field refers to the start of an object,
// the counts add up, and unused memory is still mangled.
void VerifyHeap(CollectedHeap& heap, const FieldCheck& check_field);

// After references were processed: traces again, and finds nothing unmarked.
void VerifyMarking(CollectedHeap& heap);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_VERIFY_VERIFIER_H_
