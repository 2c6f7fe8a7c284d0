// How a collector finds an object's size and its reference fields, given only its Shape. These
// functions are the inner loops of every trace. They apply no barrier.
#ifndef GANGWAY_GC_CORE_SPACE_OBJECT_MODEL_H_
#define GANGWAY_GC_CORE_SPACE_OBJECT_MODEL_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "gc/object.h"
#include "gc/shape.h"

namespace gangway::gc {

inline char* AddressOf(Object* object) { return reinterpret_cast<char*>(object); }
inline Object* ObjectAt(char* address) { return reinterpret_cast<Object*>(address); }

// The three fields with which a java.lang.ref.Reference begins.
template <typename Field>
Field* ReferentOf(Object* reference) {
  return reference->At<Field>(kReferentOffset);
}
template <typename Field>
Field* DiscoveredOf(Object* reference) {
  return ReferentOf<Field>(reference) + 1;
}
template <typename Field>
Field* NextOf(Object* reference) {
  return ReferentOf<Field>(reference) + 2;
}

class ObjectModel {
 public:
  // Fillers cover dead space, so that a region can be walked object by object.
  static constexpr ShapeId kWordFiller = sizeof(Shape);
  static constexpr ShapeId kArrayFiller = 2 * sizeof(Shape);

  explicit ObjectModel(char* shape_base) : shape_base_(shape_base) {}

  void DefineFillers() const {
    auto* word = reinterpret_cast<Shape*>(shape_base_ + kWordFiller);
    // A snapshot has them already, and its page should stay shared.
    if (word->size == kHeaderSize) return;
    *word = {.size = kHeaderSize};
    *reinterpret_cast<Shape*>(shape_base_ + kArrayFiller) = {.kind = ShapeKind::kPrimitiveArray};
  }
  static bool IsFiller(const Object* object) { return object->shape_id() < kFirstHostShapeId; }
  static void Fill(char* start, const char* end) {
    const auto bytes = static_cast<size_t>(end - start);
    if (bytes == 0) return;
    Object* filler = Object::Format(start, bytes == kHeaderSize ? kWordFiller : kArrayFiller);
    if (bytes == kHeaderSize) return;
    *filler->At<int32_t>(kArrayLengthOffset) = static_cast<int32_t>(bytes - kArrayDataOffset);
  }

  const Shape& ShapeAt(ShapeId id) const { return *reinterpret_cast<Shape*>(shape_base_ + id); }
  const Shape& ShapeOf(const Object* object) const { return ShapeAt(object->shape_id()); }

  static size_t SizeOf(const Object* object, const Shape& shape) {
    if (shape.kind <= ShapeKind::kReference) return shape.size;
    if (shape.is_array()) return shape.ArraySize(object->length());
    return *object->At<uint32_t>(kExtendedSizeOffset);
  }
  size_t SizeOf(const Object* object) const { return SizeOf(object, ShapeOf(object)); }

  // Calls `visit(object, shape)` for each object that starts in a walkable range.
  template <typename Visit>
  void ForEachObject(char* start, const char* end, Visit&& visit) const {
    while (start < end) {
      Object* object = ObjectAt(start);
      const Shape& shape = ShapeOf(object);
      start += SizeOf(object, shape);
      visit(object, shape);
    }
  }

  // Visits the reference fields of an object that is not an array, except for the referent of a
  // Reference. The last field comes first. A stack then pops them in the order in which their
  // objects were most likely allocated, so a trace reads memory forwards.
  template <typename Field, typename Visit>
  [[gnu::always_inline]] static void ForEachStrongField(Object* object, const Shape& shape,
                                                        Visit&& visit) {
    for (uint64_t map = shape.reference_map; map != 0;) {
      const auto bit = static_cast<size_t>(std::bit_width(map) - 1);
      map ^= uint64_t{1} << bit;
      visit(object->At<Field>(bit * Shape::kMapGranule));
    }
    if (shape.kind != ShapeKind::kInstance || shape.far_reference_count != 0) [[unlikely]]
      ForEachUnmappedField<Field>(object, shape, visit);
  }

  // Visits those reference fields of any object that lie in [low, high), a referent included.
  template <typename Field, typename Visit>
  [[gnu::always_inline]] static void ForEachFieldIn(Object* object, const Shape& shape, char* low,
                                                    char* high, Visit&& visit) {
    auto* first = reinterpret_cast<Field*>(low);
    auto* last = reinterpret_cast<Field*>(high);
    if (shape.kind == ShapeKind::kPrimitiveArray) return;
    if (shape.kind == ShapeKind::kReferenceArray) {
      auto* elements = object->elements<Field>();
      last = std::min(last, elements + object->length());
      for (Field* field = std::max(first, elements); field < last; ++field) visit(field);
      return;
    }
    auto visit_inside = [&](Field* field) {
      if (field >= first && field < last) visit(field);
    };
    ForEachStrongField<Field>(object, shape, visit_inside);
    if (shape.kind == ShapeKind::kReference) visit_inside(ReferentOf<Field>(object));
  }

  template <typename Field, typename Visit>
  [[gnu::always_inline]] static void ForEachField(Object* object, const Shape& shape,
                                                  Visit&& visit) {
    char* start = AddressOf(object);
    ForEachFieldIn<Field>(object, shape, start, start + SizeOf(object, shape), visit);
  }

 private:
  template <typename Field, typename Visit>
  [[gnu::noinline]] static void ForEachUnmappedField(Object* object, const Shape& shape,
                                                     Visit visit) {
    const auto* far = reinterpret_cast<const uint32_t*>(reinterpret_cast<const char*>(&shape) +
                                                        shape.far_references);
    for (uint32_t i = 0; i < shape.far_reference_count; ++i) visit(object->At<Field>(far[i]));
    if (shape.kind == ShapeKind::kReference) visit(DiscoveredOf<Field>(object));
    if (shape.kind != ShapeKind::kExtended) return;
    const uint32_t count = *object->At<uint32_t>(kExtendedCountOffset);
    for (uint32_t i = 0; i < count; ++i) visit(object->At<Field>(shape.size) + i);
  }

  char* shape_base_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_OBJECT_MODEL_H_
