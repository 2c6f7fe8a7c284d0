// The 32-bit references of G1 and Shenandoah. Each is an object's distance from the heap's base, in
// 8-byte words, so they reach 32 GiB. No object lies at the base, so zero can mean null.
#ifndef GANGWAY_GC_CORE_SPACE_NARROW_REFERENCE_H_
#define GANGWAY_GC_CORE_SPACE_NARROW_REFERENCE_H_

#include <cstddef>
#include <cstdint>

#include "gc/object.h"

namespace gangway::gc {

struct NarrowReference {
  using Field = uint32_t;
  static constexpr int kShift = 3;
  static constexpr size_t kReach = size_t{1} << (32 + kShift);

  static Object* DecodeNonNull(char* base, Field bits) {
    return reinterpret_cast<Object*>(base + (size_t{bits} << kShift));
  }
  static Object* Decode(char* base, Field bits) {
    return bits == 0 ? nullptr : DecodeNonNull(base, bits);
  }
  static Field EncodeNonNull(const char* base, const Object* object) {
    return static_cast<Field>(static_cast<size_t>(reinterpret_cast<const char*>(object) - base) >>
                              kShift);
  }
  static Field Encode(const char* base, const Object* object) {
    return object == nullptr ? 0 : EncodeNonNull(base, object);
  }
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_NARROW_REFERENCE_H_
