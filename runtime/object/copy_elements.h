// Copies between arrays, through the collector's barriers.
#ifndef GANGWAY_RUNTIME_OBJECT_COPY_ELEMENTS_H_
#define GANGWAY_RUNTIME_OBJECT_COPY_ELEMENTS_H_

#include <cstdint>
#include <cstring>

#include "gc/select/access.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// How many elements a long copy moves between two polls.
inline constexpr int32_t kCopyStep = 1 << 15;

// The caller has checked the bounds, and that every element fits the target. It reaches no
// safepoint.
[[gnu::always_inline]] inline void CopyElements(JavaThread& thread, const gc::Shape& shape,
                                                Object* from, size_t from_index, Object* to,
                                                size_t to_index, size_t count) {
  if (shape.kind == gc::ShapeKind::kPrimitiveArray) {
    int shift = shape.element_shift;
    std::memmove(to->elements<char>() + (to_index << shift),
                 from->elements<char>() + (from_index << shift), count << shift);
  } else if (count != 0) {
    gc::WithPolicy(thread.collector, [&]<typename P>(P) {
      using Encoded = typename P::Field;
      P::Copy(thread, to, to->elements<Encoded>() + to_index,
              from->elements<Encoded>() + from_index, count);
    });
  }
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_OBJECT_COPY_ELEMENTS_H_
