// The fast paths of a collector's barriers, as a few constants. Each policy of gc/select/access.h
// states its own beside its TryLoad and TryStore. A compiler makes the same tests from them in
// machine code, and calls the policy's Load or Store when one fails.

#ifndef GANGWAY_GC_FAST_PATHS_H_
#define GANGWAY_GC_FAST_PATHS_H_

#include <cstdint>

namespace gangway::gc {

struct FastPaths {
  // When a load needs no call.
  enum class Load : uint8_t {
    kAlways,
    // Unless Mutator::forwarding is set and the value's entry of region_states is not zero.
    kOutsideCollectionSet,
    // Unless the value has one of Mutator::bad_colours.
    kWithGoodColour,
  };
  // When a store needs no call.
  enum class Store : uint8_t {
    // If the field's card is `young_card`. Or else, while no marking runs, if the card already has
    // those `remembered_bits` that the value's entry of region_states has. That
    // test follows the store, and the call is then to AfterStore.
    kByCard,
    // Unless a marking runs and the field is not null.
    kUnlessOverwritingWhileMarking,
    // Unless a marking runs and the field has one of Mutator::bad_colours.
    kUnlessOverwritingBadColour,
  };

  Load load;
  Store store;
  // A field without its colour is the object's distance from the heap's base, shifted right by
  // this.
  int field_shift = 0;
  uint64_t colour_bits = 0;
  int card_shift = 0;
  uint8_t young_card = 0;
  uint8_t remembered_bits = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_FAST_PATHS_H_
