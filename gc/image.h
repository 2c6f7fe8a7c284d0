// A heap's objects, saved in the form in which other heaps can map them; see HeapConfig::image.
#ifndef GANGWAY_GC_IMAGE_H_
#define GANGWAY_GC_IMAGE_H_

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "gc/object.h"

namespace gangway::gc {

struct Image {
  // The saved copy of an object. Its primitive fields may be changed.
  Object* CopyOf(Object* object) { return reinterpret_cast<Object*>(&bytes[offsets.at(object)]); }

  std::vector<char> bytes;
  // These two hold raw references to the objects that were saved. In a heap that has mapped the
  // image, each lies for ever at its offset from Mutator::heap_base.
  std::vector<Object*> objects;
  std::unordered_map<Object*, size_t> offsets;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_IMAGE_H_
