#include "gc/shenandoah/barrier.h"

#include "gc/core/space/move_fields.h"
#include "gc/shenandoah/shenandoah_heap.h"

namespace gangway::gc {
namespace {

using Field = ShenandoahBarrier::Field;

ShenandoahHeap& HeapOf(Mutator& self) { return *static_cast<ShenandoahHeap*>(self.heap); }
Object* Decode(const Mutator& self, Field bits) {
  return NarrowReference::Decode(self.heap_base, bits);
}
Field Encode(const Mutator& self, Object* object) {
  return NarrowReference::Encode(self.heap_base, object);
}

}  // namespace

// If the CAS fails, the field holds a new copy already: nobody stores an old one.
Object* ShenandoahBarrier::LoadAndHeal(Mutator& self, Field* field) {
  const Field bits = LoadAcquire(field);
  if (!InCollectionSet(self, bits)) return Decode(self, bits);
  Object* object = HeapOf(self).evacuation().Evacuate(Decode(self, bits), nullptr);
  CompareAndSwap(field, bits, Encode(self, object));
  return object;
}

void ShenandoahBarrier::KeepAlive(Mutator& self, Object* object) {
  HeapOf(self).KeepAlive(object, self.satb_buffer);
}

bool ShenandoahBarrier::WillBeCleared(Mutator& self, Field* field) {
  return HeapOf(self).WillBeCleared(field, Decode(self, LoadAcquire(field)));
}

void ShenandoahBarrier::Overwrite(Mutator& self, Field* field, Object* value) {
  KeepAlive(self, Decode(self, LoadAcquire(field)));
  StoreRelease(field, Encode(self, value));
}

// The field is healed first, or the old copy's address would fail to match the new one's.
Object* ShenandoahBarrier::CompareAndExchange(Mutator& self, Object* /*holder*/, Field* field,
                                              Object* expected, Object* value) {
  if (self.forwarding) LoadAndHeal(self, field);
  Object* found = Decode(self, CompareAndSwap(field, Encode(self, expected), Encode(self, value)));
  if (self.marking && found == expected) KeepAlive(self, found);
  return found;
}

Object* ShenandoahBarrier::Exchange(Mutator& self, Object* /*holder*/, Field* field,
                                    Object* value) {
  if (self.forwarding) LoadAndHeal(self, field);
  Object* found = Decode(self, __atomic_exchange_n(field, Encode(self, value), __ATOMIC_SEQ_CST));
  if (self.marking) KeepAlive(self, found);
  return found;
}

void ShenandoahBarrier::Copy(Mutator& self, Object* to_holder, Field* to, Field* from,
                             size_t count) {
  if (self.forwarding) {
    for (size_t i = 0; i < count; ++i) Load(self, from + i);
  } else if (self.marking && HeapOf(self).marks().InSnapshot(to_holder)) {
    for (size_t i = 0; i < count; ++i) KeepAlive(self, Decode(self, LoadAcquire(to + i)));
  }
  MoveFields(to, from, count);
}

void ShenandoahBarrier::Clone(Mutator& self, Object* to, Object* from) {
  const Shape& shape = HeapOf(self).model().ShapeOf(from);
  if (self.forwarding) {
    ObjectModel::ForEachField<Field>(from, shape, [&](Field* field) { Load(self, field); });
  }
  MoveFields(to->At<Field>(kHeaderSize), from->At<Field>(kHeaderSize),
             (ObjectModel::SizeOf(from, shape) - kHeaderSize) / sizeof(Field));
}

}  // namespace gangway::gc
