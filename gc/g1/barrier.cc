#include "gc/g1/barrier.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "gc/core/space/move_fields.h"
#include "gc/g1/g1_collected_heap.h"

namespace gangway::gc {
namespace {

using Field = G1Barrier::Field;

G1CollectedHeap& HeapOf(Mutator& self) { return *static_cast<G1CollectedHeap*>(self.heap); }

uint8_t StateOf(const Mutator& self, Field bits) {
  return LoadRelaxed(self.region_states + (bits >> self.field_region_shift));
}

// The union of the states of all regions that the fields point into. Mostly that is just one
// region, which a pass with vector instructions finds out.
[[gnu::no_sanitize_thread]] uint8_t StatesOf(const Mutator& self, const Field* fields,
                                             const Field* end) {
  const Field first = *fields;
  const Field* next = fields;
  FieldVector spread{};
#pragma GCC unroll 4
  for (; next + kFieldsPerVector <= end; next += kFieldsPerVector)
    spread |= *reinterpret_cast<const FieldVector*>(next) ^ first;
  if ((spread[0] | spread[1] | spread[2] | spread[3]) >> self.field_region_shift != 0)
    next = fields;
  uint8_t states = StateOf(self, first);
  for (; next < end; ++next) states |= StateOf(self, LoadRelaxed(next));
  return states;
}

}  // namespace

inline void G1Barrier::Remember(Mutator& self, Field* field, Field bits) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  const auto needed = static_cast<uint8_t>(StateOf(self, bits) & kRememberedBits);
  uint8_t* card = CardOf(self, field);
  if ((needed & ~LoadRelaxed(card)) != 0) DirtyCard(self, card, needed);
}

void G1Barrier::StoreOld(Mutator& self, Field* field, Object* value) {
  const Field after = Encode(self, value);
  if (self.marking) [[unlikely]] {
    const Field before = LoadRelaxed(field);
    StoreRelease(field, after);
    Replaced(self, field, before, after);
    return;
  }
  StoreRelease(field, after);
  Remember(self, field, after);
}

void G1Barrier::AfterStore(Mutator& self, Field* field, Field bits) { Remember(self, field, bits); }

void G1Barrier::Replaced(Mutator& self, Field* field, Field before, Field after) {
  if (self.marking) KeepAlive(self, before);
  Remember(self, field, after);
}

void G1Barrier::KeepAlive(Mutator& self, Field bits) {
  if (bits == 0) return;
  G1CollectedHeap& heap = HeapOf(self);
  Object* object = NarrowReference::DecodeNonNull(self.heap_base, bits);
  if (!heap.marks().IsLive(object)) heap.satb().Enqueue(self.satb_buffer, object);
}

void G1Barrier::DirtyCard(Mutator& self, uint8_t* card, uint8_t bits) {
  if (__atomic_fetch_or(card, bits, __ATOMIC_SEQ_CST) != kCleanCard) return;
  G1CollectedHeap& heap = HeapOf(self);
  if ((bits & kYoungBit) != 0) {
    heap.cards().young_queue().Enqueue(self.young_card_buffer, card);
  } else if (heap.cards().dirty_queue().Append(self.dirty_card_buffer, card)) {
    heap.refinement().OnBufferFull(self.dirty_card_buffer);
  }
}

// Looks at each value, so that copying a huge array of old objects dirties nothing.
void G1Barrier::RememberAll(Mutator& self, Field* fields, size_t count) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  for (Field* end = fields + count; fields < end;) {
    uint8_t* card = CardOf(self, fields);
    const size_t to_next_card = kCardBytes - reinterpret_cast<uintptr_t>(fields) % kCardBytes;
    const Field* card_end = std::min(end, fields + to_next_card / sizeof(Field));
    const auto needed = static_cast<uint8_t>(StatesOf(self, fields, card_end) & kRememberedBits);
    fields += card_end - fields;
    if ((needed & ~LoadRelaxed(card)) != 0) DirtyCard(self, card, needed);
  }
}

void G1Barrier::Copy(Mutator& self, Object* to_holder, Field* to, Field* from, size_t count) {
  if (IsYoung(self, to_holder->At<Field>(0))) {
    MoveFields(to, from, count);
    return;
  }
  if (self.marking && HeapOf(self).marks().InSnapshot(to_holder)) {
    for (size_t i = 0; i < count; ++i) KeepAlive(self, LoadRelaxed(to + i));
  }
  MoveFields(to, from, count);
  RememberAll(self, to, count);
}

void G1Barrier::Clone(Mutator& self, Object* to, Object* from) {
  const Shape& shape = HeapOf(self).model().ShapeOf(from);
  const size_t body_bytes = ObjectModel::SizeOf(from, shape) - kHeaderSize;
  MoveFields(to->At<Field>(kHeaderSize), from->At<Field>(kHeaderSize), body_bytes / sizeof(Field));
  if (IsYoung(self, to->At<Field>(0))) return;
  ObjectModel::ForEachField<Field>(
      to, shape, [&](Field* field) { Remember(self, field, LoadRelaxed(field)); });
}

}  // namespace gangway::gc
