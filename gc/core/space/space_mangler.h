// -XX:+ZapUnusedHeapArea. The unused part of each region is filled with a pattern that is no valid
// object, so a stale pointer fails at once, and a stray write can be detected. This is separate
// from zeroing, which happens as memory is allocated. Under AddressSanitizer a free region is also
// poisoned.
#ifndef GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_
#define GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_

#include <cstdint>

#include "gc/core/space/region.h"

namespace gangway::gc {

// Unless it is enabled, it does nothing, and its checks pass.
class SpaceMangler {
 public:
  static constexpr uint64_t kPattern = 0xBAADBABEBAADBABE;

  explicit SpaceMangler(bool enabled) : enabled_(enabled) {}

  // Call this after lowering `top`. `high_water_mark` is the old top, above which the pattern is
  // still intact.
  void MangleUnused(Region& region, char* high_water_mark) const;
  // Call this before a free region is written to or unmapped.
  void Unpoison(const Region& region) const;

  // Each is true if the unused part holds the pattern. The sparse check probes a few words.
  bool CheckSparse(const Region& region) const;
  bool CheckFull(const Region& region) const;

 private:
  bool enabled_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_SPACE_SPACE_MANGLER_H_
