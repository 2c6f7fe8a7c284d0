#include "runtime/link/load/field_layout.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "runtime/link/library_linking.h"
#include "runtime/object/fields.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

using classfile::Tag;

// Gives each field an aligned offset from `end` on, and returns the new end. The
// largest field that needs no padding goes next.
uint32_t Pack(JavaThread& thread, std::span<Field* const> fields, uint32_t end) {
  std::array<std::vector<Field*>, 4> by_size;
  for (auto field = fields.rbegin(); field != fields.rend(); ++field) {
    by_size[std::countr_zero(SizeOfType(thread, (*field)->type))].push_back(*field);
  }
  for (size_t left = fields.size(); left > 0;) {
    int shift = std::min(std::countr_zero(end), 3);
    while (shift >= 0 && by_size[shift].empty()) --shift;
    if (shift < 0) {
      ++end;
      continue;
    }
    by_size[shift].back()->offset = end;
    by_size[shift].pop_back();
    end += 1U << shift;
    --left;
  }
  return end;
}

std::span<const uint32_t> FarReferences(const gc::Shape& shape) {
  const char* start = reinterpret_cast<const char*>(&shape) + shape.far_references;
  return {reinterpret_cast<const uint32_t*>(start), shape.far_reference_count};
}

// Tells the collector where the references are: by a bitmap for the first bytes of the object, and
// by a list of offsets for any beyond. A Reference's first two fields are left to its own handling.
bool MapReferences(JavaThread& thread, Arena& arena, Class& type) {
  gc::Shape& shape = type.shape;
  std::vector<uint32_t> far;
  if (type.super != nullptr)
    std::ranges::copy(FarReferences(type.super->shape), std::back_inserter(far));
  uint32_t first =
      gc::kHeaderSize + (shape.kind == gc::ShapeKind::kReference ? 2 * ReferenceSize(thread) : 0);
  for (const Field& field : type.fields) {
    if (field.is_static() || field.type != BasicType::kReference || field.offset < first) continue;
    if (field.offset < gc::Shape::kMappedBytes) {
      shape.reference_map |= uint64_t{1} << field.offset / gc::Shape::kMapGranule;
    } else {
      far.push_back(field.offset);
    }
  }
  if (far.empty()) return true;
  uint32_t* copy = thread.vm().metaspace().Copy<uint32_t>(arena, far);
  shape.far_reference_count = static_cast<uint32_t>(far.size());
  shape.far_references =
      static_cast<int32_t>(reinterpret_cast<char*>(copy) - reinterpret_cast<char*>(&shape));
  return copy != nullptr;
}

bool LivesInHeap(Tag tag) {
  return tag == Tag::kString || tag == Tag::kMethodType || tag == Tag::kMethodHandle ||
         tag == Tag::kDynamic;
}

}  // namespace

bool LayOutInstance(JavaThread& thread, Arena& arena, Class& type) {
  type.fields_end = gc::kHeaderSize;
  if (const Class* super = type.super) {
    type.shape.reference_map = super->shape.reference_map;
    type.shape.kind = super->shape.kind;
    type.shape.strength = super->shape.strength;
    type.fields_end = super->fields_end;
  }
  if (type.loader->is_library()) thread.vm().linking().SetSpecialShape(thread, type);
  std::vector<Field*> unplaced;
  for (Field& field : type.fields) {
    if (!field.is_static() && field.offset == 0) unplaced.push_back(&field);
  }
  type.fields_end = Pack(thread, unplaced, type.fields_end);
  type.shape.size = static_cast<uint32_t>(gc::AlignObjectSize(type.fields_end));
  return MapReferences(thread, arena, type);
}

void LayOutMirror(JavaThread& thread, Class& type) {
  uint32_t end = thread.universe().class_class->shape.size;
  auto next_reference = [&] {
    ++type.mirror_references;
    return std::exchange(end, end + ReferenceSize(thread));
  };
  classfile::ConstantPool pool = type.pool();
  for (uint32_t i = 1; i < pool.size(); ++i) {
    if (LivesInHeap(pool.tag(i)))
      type.resolved[i].store(next_reference(), std::memory_order_relaxed);
  }
  std::vector<Field*> primitives;
  for (Field& field : type.fields) {
    if (!field.is_static()) continue;
    if (field.type == BasicType::kReference) {
      field.offset = next_reference();
    } else {
      primitives.push_back(&field);
    }
  }
  type.mirror_bytes = static_cast<uint32_t>(gc::AlignObjectSize(Pack(thread, primitives, end)));
}

}  // namespace gangway
