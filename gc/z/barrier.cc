#include "gc/z/barrier.h"

#include "gc/core/space/move_fields.h"
#include "gc/z/z_collected_heap.h"

namespace gangway::gc {
namespace {

ZCollectedHeap& HeapOf(Mutator& self) { return *static_cast<ZCollectedHeap*>(self.heap); }

// The good pointer to the same object.
Coloured MakeGood(Mutator& self, Coloured bits) {
  if ((bits & self.bad_colours) == 0) return bits;
  Object* object = HeapOf(self).relocation().Resolve(bits);
  if (self.marking) HeapOf(self).KeepAlive(object, self.satb_buffer);
  return colour::Apply(self.colour_bias, object);
}

}  // namespace

Object* ZBarrier::LoadAndHeal(Mutator& self, Field* field) {
  for (Field bits = LoadAcquire(field);;) {
    const Field good = MakeGood(self, bits);
    const Field found = good == bits ? bits : CompareAndSwap(field, bits, good);
    if (found == bits) return colour::Remove(self.colour_bias, good);
    bits = found;
  }
}

void ZBarrier::Overwrite(Mutator& self, Field* field, Object* value) {
  MakeGood(self, LoadAcquire(field));
  StoreRoot(self, field, value);
}

Object* ZBarrier::LoadWeakSlowly(Mutator& self, Field* field) {
  ZCollectedHeap& heap = HeapOf(self);
  if (self.clearing && heap.WillBeCleared(field, heap.relocation().Resolve(LoadAcquire(field))))
    return nullptr;
  return LoadAndHeal(self, field);
}

// During a marking it cannot heal, as the good colour would promise a mark.
Object* ZBarrier::Peek(Mutator& self, Field* field) {
  return self.marking ? HeapOf(self).relocation().Resolve(LoadAcquire(field))
                      : LoadWeak(self, field);
}

void ZBarrier::Copy(Mutator& self, Object* to_holder, Field* to, Field* from, size_t count) {
  if (self.marking && HeapOf(self).marks().InSnapshot(to_holder)) {
    for (size_t i = 0; i < count; ++i) MakeGood(self, LoadAcquire(to + i));
  }
  auto copy = [&, bad = self.bad_colours](size_t i) {
    Field bits = LoadAcquire(from + i);
    if ((bits & bad) != 0) [[unlikely]]
      bits = colour::Apply(self.colour_bias, LoadAndHeal(self, from + i));
    StoreRelease(to + i, bits);
  };
  if (to < from || to >= from + count) {
    for (size_t i = 0; i < count; ++i) copy(i);
  } else {
    while (count > 0) copy(--count);
  }
}

void ZBarrier::Clone(Mutator& self, Object* to, Object* from) {
  const Shape& shape = HeapOf(self).model().ShapeOf(from);
  ObjectModel::ForEachField<Field>(from, shape, [&](Field* field) { Load(self, field); });
  const size_t bytes = ObjectModel::SizeOf(from, shape);
  if (shape.kind == ShapeKind::kPrimitiveArray) {
    MoveFields(to->At<uint32_t>(kHeaderSize), from->At<uint32_t>(kHeaderSize),
               (bytes - kHeaderSize) / sizeof(uint32_t));
    return;
  }
  for (size_t offset = kHeaderSize; offset < bytes; offset += sizeof(Field)) {
    StoreRelaxed(to->At<Field>(offset), LoadRelaxed(from->At<Field>(offset)));
  }
}

}  // namespace gangway::gc
