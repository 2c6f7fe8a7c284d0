// A Shape is all that a collector knows of a class: the size of its instances, and where their
// references lie. It is plain data without addresses, so tracing calls nothing in the runtime, and
// shapes can be mapped from a file.
#ifndef GANGWAY_GC_SHAPE_H_
#define GANGWAY_GC_SHAPE_H_

#include <cstddef>
#include <cstdint>

#include "gc/object.h"

namespace gangway::gc {

// Names a slot of the heap's RootStorage. Zero names none.
using RootId = uint32_t;

// The start of the shape space belongs to the heap, for its filler shapes.
inline constexpr ShapeId kFirstHostShapeId = 256;

enum class ShapeKind : uint8_t {
  kInstance,
  // An instance that starts with three reference fields: referent, discovered
  // and next. The reference map leaves out the first two. A final reference
  // whose `next` is set is inactive, and holds its referent strongly.
  kReference,
  // An instance with a tail of its own (a class mirror and its statics). It
  // holds its whole size at kExtendedSizeOffset, and at kExtendedCountOffset
  // how many references lie together from Shape::size on.
  kExtended,
  kPrimitiveArray,
  kReferenceArray,
};

inline constexpr uint32_t kReferentOffset = kHeaderSize;
inline constexpr uint32_t kExtendedSizeOffset = 8;
inline constexpr uint32_t kExtendedCountOffset = 12;

enum class ReferenceStrength : uint8_t { kStrong, kSoft, kWeak, kFinal, kPhantom };

struct Shape {
  static constexpr uint32_t kMapGranule = 4;
  static constexpr uint32_t kMappedBytes = 64 * kMapGranule;

  // Bit i is set when a reference lies at offset i * kMapGranule.
  uint64_t reference_map = 0;
  // Aligned bytes of an instance, header included.
  uint32_t size = 0;
  ShapeKind kind = ShapeKind::kInstance;
  ReferenceStrength strength = ReferenceStrength::kStrong;
  uint8_t element_shift = 0;
  // References at or past kMappedBytes: how many, and the distance in bytes
  // from this shape to their uint32_t offsets.
  uint32_t far_reference_count = 0;
  int32_t far_references = 0;
  // For a class that can be unloaded, the RootKind::kClass slot that each
  // instance keeps alive.
  RootId holder = 0;

  bool is_array() const { return kind >= ShapeKind::kPrimitiveArray; }
  size_t ArraySize(int32_t length) const {
    return AlignObjectSize(kArrayDataOffset + (static_cast<size_t>(length) << element_shift));
  }
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SHAPE_H_
