#ifndef GANGWAY_GC_G1_CARD_H_
#define GANGWAY_GC_G1_CARD_H_

#include <cstddef>
#include <cstdint>

namespace gangway::gc {

inline constexpr int kCardShift = 8;
inline constexpr size_t kCardBytes = size_t{1} << kCardShift;

// A dirty card is in a queue that the next pause will scan. All cards of young
// regions are kYoung.
enum class Card : uint8_t { kClean, kDirty, kYoung };

}  // namespace gangway::gc

#endif  // GANGWAY_GC_G1_CARD_H_
