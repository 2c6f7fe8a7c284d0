// Saves the heap's objects for the boot snapshot or a template, and maps them into a new heap. The
// image needs no relocation, so VMs share its pages until they write to them.
//
// A heap image is laid out as it will lie at the heap's base:
//
//   | header | mirrors | objects with references | the rest | block offsets | root slots | states |
//
// The header is the body of a filler, so the objects can be walked from the
// base. References are offsets from the base, as CollectedHeap::EncodeForImage
// gives them. Objects are grouped by how likely they are to be written, which
// keeps most pages shared.
#ifndef GANGWAY_GC_CORE_HEAP_HEAP_IMAGE_H_
#define GANGWAY_GC_CORE_HEAP_HEAP_IMAGE_H_

#include <cstdint>
#include <span>

#include "gc/core/heap/collected_heap.h"

namespace gangway::gc {

// Maps HeapConfig::image copy-on-write over the boot regions, and fills RootStorage.
SetupError MapImage(CollectedHeap& heap, std::span<const uint8_t>& block_offsets);

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_HEAP_IMAGE_H_
