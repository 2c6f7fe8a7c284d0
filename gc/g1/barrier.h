// G1's barriers. gc/select/access.h says what each function is for. An ordinary load has no
// barrier, since objects move only in pauses. A store into a young object has none either, beyond
// finding that out from its card. Any other store does two jobs.
//
// While a marking runs, it queues the value that it overwrites (SATB). Young objects are exempt
// because the pause that starts a marking leaves none, so none is part of the snapshot.
//
// It dirties the field's card if the new value lies in a region that a pause may collect, so that
// the pause finds the field without scanning the old generation. There is no fence between the
// store and the load of the card. Instead, refinement forces one on every thread, between cleaning
// cards and scanning them.
#ifndef GANGWAY_GC_G1_BARRIER_H_
#define GANGWAY_GC_G1_BARRIER_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/atomics.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/fast_paths.h"
#include "gc/g1/card.h"
#include "gc/mutator.h"
#include "gc/object.h"

namespace gangway::gc {

class G1Barrier {
 public:
  using Field = NarrowReference::Field;
  static constexpr FastPaths kFastPaths = {.load = FastPaths::Load::kAlways,
                                           .store = FastPaths::Store::kByCard,
                                           .field_shift = NarrowReference::kShift,
                                           .card_shift = kCardShift,
                                           .young_card = kYoungCard,
                                           .remembered_bits = kRememberedBits};

  static Object* Load(Mutator& self, Field* field) { return Decode(self, LoadAcquire(field)); }
  static bool TryLoad(Mutator& self, Field* field, Object*& out) {
    out = Load(self, field);
    return true;
  }
  static Object* Peek(Mutator& self, Field* field) { return Load(self, field); }
  static Object* LoadWeak(Mutator& self, Field* field) {
    Field bits = LoadAcquire(field);
    if (self.marking) [[unlikely]]
      KeepAlive(self, bits);
    return Decode(self, bits);
  }

  static bool TryStore(Mutator& self, Field* field, Object* value) {
    if (!IsYoung(self, field)) [[unlikely]]
      return false;
    StoreRelease(field, Encode(self, value));
    return true;
  }
  static void Store(Mutator& self, Object* /*holder*/, Field* field, Object* value) {
    if (!TryStore(self, field, value)) [[unlikely]]
      StoreOld(self, field, value);
  }
  // It needs no barrier, because the pauses scan all root slots, and so does the start of a
  // marking.
  static void StoreRoot(Mutator& self, Field* slot, Object* value) {
    StoreRelease(slot, Encode(self, value));
  }
  static void ClearReferent(Mutator& /*self*/, Field* field) { StoreRelaxed(field, 0); }

  static Object* CompareAndExchange(Mutator& self, Object* /*holder*/, Field* field,
                                    Object* expected, Object* value) {
    Field before = Encode(self, expected);
    Field after = Encode(self, value);
    Field found = CompareAndSwap(field, before, after);
    if (found == before && !IsYoung(self, field)) Replaced(self, field, before, after);
    return Decode(self, found);
  }
  static Object* Exchange(Mutator& self, Object* /*holder*/, Field* field, Object* value) {
    Field after = Encode(self, value);
    Field before = __atomic_exchange_n(field, after, __ATOMIC_SEQ_CST);
    if (!IsYoung(self, field)) Replaced(self, field, before, after);
    return Decode(self, before);
  }

  static void Copy(Mutator& self, Object* to_holder, Field* to, Field* from, size_t count);
  static void Clone(Mutator& self, Object* to, Object* from);

  // Finishes a store that machine code has made while no marking runs.
  static void AfterStore(Mutator& self, Field* field, Field bits);

 private:
  static Object* Decode(Mutator& self, Field bits) {
    return NarrowReference::Decode(self.heap_base, bits);
  }
  static Field Encode(Mutator& self, Object* object) {
    return NarrowReference::Encode(self.heap_base, object);
  }
  static uint8_t* CardOf(Mutator& self, Field* field) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the bias is no pointer into the table.
    return reinterpret_cast<uint8_t*>(self.card_bias +
                                      (reinterpret_cast<uintptr_t>(field) >> kCardShift));
  }
  static bool IsYoung(Mutator& self, Field* field) {
    return LoadRelaxed(CardOf(self, field)) == kYoungCard;
  }

  [[gnu::noinline]] static void StoreOld(Mutator& self, Field* field, Object* value);
  [[gnu::noinline]] static void Replaced(Mutator& self, Field* field, Field before, Field after);
  [[gnu::noinline]] static void KeepAlive(Mutator& self, Field bits);
  [[gnu::noinline]] static void DirtyCard(Mutator& self, uint8_t* card, uint8_t bits);
  static void RememberAll(Mutator& self, Field* fields, size_t count);
  static void Remember(Mutator& self, Field* field, Field bits);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_BARRIER_H_
