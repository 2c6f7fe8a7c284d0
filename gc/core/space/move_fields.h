#ifndef GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_
#define GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_

#include <cstddef>
#include <cstdint>

#include "base/atomics.h"

namespace gangway::gc {

using Lanes [[gnu::vector_size(16), gnu::aligned(sizeof(uint32_t))]] = uint32_t;
inline constexpr size_t kLanes = sizeof(Lanes) / sizeof(uint32_t);

// Unlike memmove, this never splits a field, which other threads may be reading.
[[gnu::no_sanitize_thread]] inline void MoveFields(uint32_t* to, const uint32_t* from,
                                                   size_t count) {
  auto move_lanes = [&](size_t i) __attribute__((no_sanitize_thread)) {
    *reinterpret_cast<volatile Lanes*>(to + i) = *reinterpret_cast<const Lanes*>(from + i);
  };
  if (to < from || to >= from + count) {
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + kLanes <= count; i += kLanes) move_lanes(i);
    for (; i < count; ++i) StoreRelaxed(to + i, LoadRelaxed(from + i));
  } else {
#pragma GCC unroll 4
    for (; count >= kLanes; count -= kLanes) move_lanes(count - kLanes);
    for (; count > 0; --count) StoreRelaxed(to + count - 1, LoadRelaxed(from + count - 1));
  }
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_MOVE_FIELDS_H_
