// Region states and cards share their two low bits. A store dirties a card with
// the state of the region that it now points into:
//
//   region state   8 humongous   4 collected   2 tracked        1 young
//   card                         4 is young    2 tracked refs   1 young refs
//
// A card is in exactly one queue from the time it gets its first bit until it
// is cleaned. Cards of young regions have every bit, so they are never queued.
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
