// A seeded random workload that checks a collector against a model of the heap.
#ifndef GANGWAY_TESTS_GC_SHADOW_MODEL_H_
#define GANGWAY_TESTS_GC_SHADOW_MODEL_H_

#include <cstdint>

#include "tests/gc/fake_vm.h"

namespace gangway::gc {

// Each thread mutates a seeded random graph through every barrier, and compares
// it with a model in plain memory. The threads also trade objects with one another.
void RunShadowModel(FakeVm& vm, int threads, int steps, uint64_t seed);

}  // namespace gangway::gc

#endif  // GANGWAY_TESTS_GC_SHADOW_MODEL_H_
