// Copies 32-bit references in bulk, for System.arraycopy and clone.
#ifndef GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_
#define GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_

#include <cstddef>
#include <cstdint>

#include "base/atomics.h"

namespace gangway::gc {

// Four fields, which one instruction loads or stores.
using FieldVector [[gnu::vector_size(16), gnu::aligned(sizeof(uint32_t))]] = uint32_t;
inline constexpr size_t kFieldsPerVector = sizeof(FieldVector) / sizeof(uint32_t);

// Unlike memmove, this never splits a field, which other threads may be reading.
[[gnu::no_sanitize_thread]] inline void MoveFields(uint32_t* to, const uint32_t* from,
                                                   size_t count) {
  auto move_vector = [&](size_t i) __attribute__((no_sanitize_thread)) {
    *reinterpret_cast<volatile FieldVector*>(to + i) =
        *reinterpret_cast<const FieldVector*>(from + i);
  };
  if (to < from || to >= from + count) {
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + kFieldsPerVector <= count; i += kFieldsPerVector) move_vector(i);
    for (; i < count; ++i) StoreRelaxed(to + i, LoadRelaxed(from + i));
  } else {
#pragma GCC unroll 4
    for (; count >= kFieldsPerVector; count -= kFieldsPerVector)
      move_vector(count - kFieldsPerVector);
    for (; count > 0; --count) StoreRelaxed(to + count - 1, LoadRelaxed(from + count - 1));
  }
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_
