// Shenandoah's barriers. gc/select/access.h says what each function is for.
//
// While a marking runs, a store queues the value that it overwrites (SATB).
//
// While there is a collection set, a load that finds a reference into it takes the object's new
// copy, and makes that copy if there is none yet. It also heals the field, that is, writes the new
// address back. So a mutator never holds an old copy, and reading or writing a primitive field
// needs no barrier.
#ifndef GANGWAY_GC_SHENANDOAH_BARRIER_H_
#define GANGWAY_GC_SHENANDOAH_BARRIER_H_

#include <cstddef>

#include "base/atomics.h"
#include "gc/core/space/narrow_reference.h"
#include "gc/fast_paths.h"
#include "gc/mutator.h"
#include "gc/object.h"

namespace gangway::gc {

class ShenandoahBarrier {
 public:
  using Field = NarrowReference::Field;
  static constexpr FastPaths kFastPaths = {
      .load = FastPaths::Load::kOutsideCollectionSet,
      .store = FastPaths::Store::kUnlessOverwritingWhileMarking,
      .field_shift = NarrowReference::kShift};

  static bool TryLoad(Mutator& self, Field* field, Object*& out) {
    const Field bits = LoadAcquire(field);
    if (self.forwarding && InCollectionSet(self, bits)) [[unlikely]]
      return false;
    out = NarrowReference::Decode(self.heap_base, bits);
    return true;
  }
  static Object* Load(Mutator& self, Field* field) {
    Object* object = nullptr;
    return TryLoad(self, field, object) ? object : LoadAndHeal(self, field);
  }
  static Object* Peek(Mutator& self, Field* field) {
    return self.clearing && WillBeCleared(self, field) ? nullptr : Load(self, field);
  }
  static Object* LoadWeak(Mutator& self, Field* field) {
    Object* object = Peek(self, field);
    if (self.marking) [[unlikely]]
      KeepAlive(self, object);
    return object;
  }

  static bool TryStore(Mutator& self, Field* field, Object* value) {
    if (self.marking && LoadRelaxed(field) != 0) [[unlikely]]
      return false;
    StoreRoot(self, field, value);
    return true;
  }
  static void Store(Mutator& self, Object* /*holder*/, Field* field, Object* value) {
    if (!TryStore(self, field, value)) [[unlikely]]
      Overwrite(self, field, value);
  }
  // It needs no SATB barrier, since whoever has read the slot's old value has kept that alive.
  static void StoreRoot(Mutator& self, Field* slot, Object* value) {
    StoreRelease(slot, NarrowReference::Encode(self.heap_base, value));
  }
  static void ClearReferent(Mutator& /*self*/, Field* field) { StoreRelaxed(field, 0); }

  static Object* CompareAndExchange(Mutator& self, Object* holder, Field* field, Object* expected,
                                    Object* value);
  static Object* Exchange(Mutator& self, Object* holder, Field* field, Object* value);
  static void Copy(Mutator& self, Object* to_holder, Field* to, Field* from, size_t count);
  static void Clone(Mutator& self, Object* to, Object* from);

 private:
  static bool InCollectionSet(const Mutator& self, Field bits) {
    return self.region_states[bits >> self.field_region_shift] != 0;
  }

  static Object* LoadAndHeal(Mutator& self, Field* field);
  static void Overwrite(Mutator& self, Field* field, Object* value);
  static void KeepAlive(Mutator& self, Object* object);
  static bool WillBeCleared(Mutator& self, Field* field);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_SHENANDOAH_BARRIER_H_
