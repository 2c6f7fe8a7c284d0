#ifndef GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_
#define GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_

#include <cstdint>

#include "gc/core/space/region.h"

namespace gangway::gc {

// Keeps a bad pattern in the unused part of each region, when enabled. That is
// apart from clearing, which happens as memory is allocated. Under
// AddressSanitizer a free region is also poisoned.
class SpaceMangler {
 public:
  static constexpr uint64_t kPattern = 0xBAADBABEBAADBABE;

  explicit SpaceMangler(bool enabled) : enabled_(enabled) {}

  // After `top` was lowered. Above the high-water mark the pattern is intact.
  void MangleUnused(Region& region, char* high_water_mark) const;
  // Before a free region is written to or unmapped.
  void Unpoison(const Region& region) const;

  // Each is true if the unused part holds the pattern. The sparse check probes a few words.
  bool CheckSparse(const Region& region) const;
  bool CheckFull(const Region& region) const;

 private:
  bool enabled_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_
