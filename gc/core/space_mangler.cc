#include "gc/core/space_mangler.h"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstddef>

namespace gangway::gc {
namespace {

[[gnu::no_sanitize_address]] bool HoldsPattern(const Region& region, size_t stride_words) {
  const auto* words = reinterpret_cast<const uint64_t*>(region.top);
  const size_t count = static_cast<size_t>(region.end - region.top) / sizeof(uint64_t);
  for (size_t i = 0; i < count; i += stride_words) {
    if (words[i] != SpaceMangler::kPattern) return false;
  }
  return count == 0 || words[count - 1] == SpaceMangler::kPattern;
}

}  // namespace

void SpaceMangler::MangleUnused(Region& region, char* high_water_mark) const {
  if (!enabled_) return;
  region.zeroed = false;
  if (high_water_mark > region.top) {
    std::fill(reinterpret_cast<uint64_t*>(region.top), reinterpret_cast<uint64_t*>(high_water_mark),
              kPattern);
  }
  if (region.kind == RegionKind::kFree) {
    ASAN_POISON_MEMORY_REGION(region.bottom, region.end - region.bottom);
  }
}

void SpaceMangler::Unpoison(const Region& region) const {
  if (enabled_) ASAN_UNPOISON_MEMORY_REGION(region.bottom, region.end - region.bottom);
}

bool SpaceMangler::CheckSparse(const Region& region) const {
  constexpr size_t kProbes = 8;
  const auto words = static_cast<size_t>(region.end - region.bottom) / sizeof(uint64_t);
  return !enabled_ || HoldsPattern(region, words / kProbes);
}

bool SpaceMangler::CheckFull(const Region& region) const {
  return !enabled_ || HoldsPattern(region, 1);
}

}  // namespace gangway::gc
