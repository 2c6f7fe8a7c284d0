// The bits of G1's cards and region states. A card is one byte that stands for 256 bytes of the
// heap, and says whether they may hold a reference that a pause has to know of.
//
// Cards and region states share their two low bits, so a store dirties a card simply by adding the
// state of the region that it now points into:
//
//   bit            8           4                2                    1
//   region state   humongous   being collected  tracked              young
//   card                       lies in a young  refers into a        refers to a
//                              region           tracked region       young object
//
// A card is in exactly one queue from the time that it gets its first bit until it is cleaned. The
// cards of young regions have every bit from the start, so they are never queued.
#ifndef GANGWAY_GC_G1_CARD_H_
#define GANGWAY_GC_G1_CARD_H_

#include <cstddef>
#include <cstdint>

namespace gangway::gc {

inline constexpr int kCardShift = 8;
inline constexpr size_t kCardBytes = size_t{1} << kCardShift;

inline constexpr uint8_t kYoungBit = 1;
// The region has a remembered set.
inline constexpr uint8_t kTrackedBit = 2;
// The region is in the collection set of the running pause.
inline constexpr uint8_t kCollectedBit = 4;
// The region starts a humongous object that a young pause may reclaim.
inline constexpr uint8_t kHumongousBit = 8;
inline constexpr uint8_t kRememberedBits = kYoungBit | kTrackedBit;

inline constexpr uint8_t kCleanCard = 0;
inline constexpr uint8_t kYoungCard = 7;

// A card's index in the table.
using CardIndex = uint32_t;

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_CARD_H_
