// ZGC's barriers. gc/select/access.h says what each function is for, and coloured.h what the
// colours mean.
//
// When a load finds a bad colour, it looks up the object's present address, and moves the object
// first if that is due. It queues the object for a running marking. Then it heals the field, that
// is, writes back the pointer with the good colour. So mutators hold and store only good pointers.
//
// While a marking runs, a store first loads what it overwrites. Safety does not need that. But the
// marking then finds all that was live when it began, and so counts the live bytes exactly.
#ifndef GANGWAY_GC_Z_BARRIER_H_
#define GANGWAY_GC_Z_BARRIER_H_

#include <cstddef>

#include "base/atomics.h"
#include "gc/fast_paths.h"
#include "gc/mutator.h"
#include "gc/z/coloured.h"

namespace gangway::gc {

class ZBarrier {
 public:
  using Field = Coloured;
  static constexpr FastPaths kFastPaths = {.load = FastPaths::Load::kWithGoodColour,
                                           .store = FastPaths::Store::kUnlessOverwritingBadColour,
                                           .colour_bits = colour::kAll};

  static bool TryLoad(Mutator& self, Field* field, Object*& out) {
    const Field bits = LoadAcquire(field);
    if ((bits & self.bad_colours) != 0) [[unlikely]]
      return false;
    out = colour::Remove(self.colour_bias, bits);
    return true;
  }
  static Object* Load(Mutator& self, Field* field) {
    Object* object = nullptr;
    return TryLoad(self, field, object) ? object : LoadAndHeal(self, field);
  }
  static Object* LoadWeak(Mutator& self, Field* field) {
    Object* object = nullptr;
    return TryLoad(self, field, object) ? object : LoadWeakSlowly(self, field);
  }
  static Object* Peek(Mutator& self, Field* field);

  static bool TryStore(Mutator& self, Field* field, Object* value) {
    if (self.marking && (LoadRelaxed(field) & self.bad_colours) != 0) [[unlikely]]
      return false;
    StoreRoot(self, field, value);
    return true;
  }
  static void Store(Mutator& self, Object* /*holder*/, Field* field, Object* value) {
    if (!TryStore(self, field, value)) [[unlikely]]
      Overwrite(self, field, value);
  }
  static void StoreRoot(Mutator& self, Field* slot, Object* value) {
    StoreRelease(slot, colour::Apply(self.colour_bias, value));
  }
  static void ClearReferent(Mutator& /*self*/, Field* field) { StoreRelaxed(field, 0); }

  // These two heal the field first. It then stays good until the next pause, so its bits can be
  // compared.
  static Object* CompareAndExchange(Mutator& self, Object* /*holder*/, Field* field,
                                    Object* expected, Object* value) {
    Load(self, field);
    const uintptr_t bias = self.colour_bias;
    return colour::Remove(
        bias, CompareAndSwap(field, colour::Apply(bias, expected), colour::Apply(bias, value)));
  }
  static Object* Exchange(Mutator& self, Object* /*holder*/, Field* field, Object* value) {
    Load(self, field);
    const uintptr_t bias = self.colour_bias;
    return colour::Remove(bias,
                          __atomic_exchange_n(field, colour::Apply(bias, value), __ATOMIC_SEQ_CST));
  }
  static void Copy(Mutator& self, Object* to_holder, Field* to, Field* from, size_t count);
  static void Clone(Mutator& self, Object* to, Object* from);

 private:
  static Object* LoadAndHeal(Mutator& self, Field* field);
  static void Overwrite(Mutator& self, Field* field, Object* value);
  static Object* LoadWeakSlowly(Mutator& self, Field* field);
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_Z_BARRIER_H_
