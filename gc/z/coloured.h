// ZGC's coloured pointers. The colour says when a pointer was last known to be right, so one test
// tells a load whether it has any work to do.
//
// A field under ZGC is null, or an offset from the heap's base with a colour:
//
//    63  62  61  60 59                                   0
//   +---+---+---+---+-------------------------------------+
//   | F | R | M1| M0|               offset                |
//   +---+---+---+---+-------------------------------------+
//
// One of Marked0, Marked1 and Remapped is good at a time. A good pointer holds the
// object's present address, and during a marking the object is marked or queued.
// Finalizable goes with a marked colour, and is never good.
#ifndef GANGWAY_GC_Z_COLOURED_H_
#define GANGWAY_GC_Z_COLOURED_H_

#include <bit>
#include <cstdint>

#include "gc/object.h"

namespace gangway::gc {

using Coloured = uint64_t;

namespace colour {

inline constexpr Coloured kMarked0 = Coloured{1} << 60;
inline constexpr Coloured kMarked1 = Coloured{1} << 61;
inline constexpr Coloured kRemapped = Coloured{1} << 62;
inline constexpr Coloured kFinalizable = Coloured{1} << 63;
inline constexpr Coloured kAll = kMarked0 | kMarked1 | kRemapped | kFinalizable;

// The heap's base minus a colour. Adding this bias to a pointer of that colour removes the colour
// and adds the base, in one instruction.
inline uintptr_t BiasOf(const char* base, Coloured colour) {
  return std::bit_cast<uintptr_t>(base) - colour;
}
inline Object* Remove(uintptr_t bias, Coloured bits) {
  return bits == 0 ? nullptr : std::bit_cast<Object*>(bias + bits);
}
inline Coloured Apply(uintptr_t bias, const Object* object) {
  return object == nullptr ? 0 : std::bit_cast<uintptr_t>(object) - bias;
}

}  // namespace colour
}  // namespace gangway::gc

#endif  // GANGWAY_GC_Z_COLOURED_H_
