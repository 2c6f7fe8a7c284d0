// Sizing and retiring thread-local allocation buffers. A TLAB is a piece of a region in which one
// thread allocates by bumping a pointer, with no atomic instruction.
//
// Its size follows the thread's rate of allocation: each refill doubles it, and each pause halves
// it. The largest still fits the processor's cache, so it is still there when objects are made in
// it just after it was zeroed.
#ifndef GANGWAY_GC_CORE_SPACE_TLAB_H_
#define GANGWAY_GC_CORE_SPACE_TLAB_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/memory/reservation.h"
#include "gc/core/space/object_model.h"
#include "gc/mutator.h"

namespace gangway::gc {

inline constexpr size_t kMinTlabBytes = 1 * kKiB;
inline constexpr size_t kMaxTlabBytes = 32 * kKiB;

// False if an object that does not fit should be allocated on its own, since
// too much of the TLAB would be lost. Each refusal makes the next less likely.
inline bool ShouldRefillTlab(Mutator& self, size_t bytes) {
  constexpr uint32_t kWasteStep = 32;
  if (bytes > kMaxTlabBytes / 2) return false;
  if (static_cast<size_t>(self.tlab_end - self.tlab_top) <= self.tlab_waste_limit) return true;
  self.tlab_waste_limit += kWasteStep;
  return false;
}

inline size_t NextTlabBytes(Mutator& self, size_t object_bytes, size_t region_bytes) {
  constexpr uint32_t kWasteFraction = 32;
  constexpr size_t kTlabsPerRegion = 8;
  const size_t largest = std::min(kMaxTlabBytes, region_bytes / kTlabsPerRegion);
  self.tlab_bytes =
      static_cast<uint32_t>(std::clamp(2 * size_t{self.tlab_bytes}, kMinTlabBytes, largest));
  self.tlab_waste_limit = self.tlab_bytes / kWasteFraction;
  return std::max<size_t>(self.tlab_bytes, object_bytes);
}

// Covers the TLAB's free part with a filler, so that its region can be walked.
inline void RetireTlab(Mutator& mutator) {
  ObjectModel::Fill(mutator.tlab_top, mutator.tlab_end);
  mutator.claimed_bytes = mutator.allocated_bytes();
  mutator.tlab_top = mutator.tlab_end = nullptr;
}

inline void RetireTlabAtPause(Mutator& mutator) {
  RetireTlab(mutator);
  mutator.tlab_bytes /= 2;
}

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_TLAB_H_
