// The natives of java.util.zip take their bytes from an array or from a direct buffer. This lets
// them treat both alike.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_ZIP_BYTE_RANGE_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_ZIP_BYTE_RANGE_H_

#include <cstdint>

#include "runtime/object/handle.h"

namespace gangway {

// Part of a byte array or of a direct buffer, whose bounds the library has checked.
struct ByteRange {
  // Valid until the next safepoint.
  uint8_t* data() const {
    return array ? array->elements<uint8_t>() + start : reinterpret_cast<uint8_t*>(start);
  }
  void Skip(int32_t count) {
    GW_ASSERT(count >= 0 && count <= length);
    start += count;
    length -= count;
  }

  Handle array;   // Null for a direct buffer.
  int64_t start;  // An index, or else an address.
  int32_t length;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_ZIP_BYTE_RANGE_H_
