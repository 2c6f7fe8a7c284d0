#include "gc/core/space/space_mangler.h"

#include <algorithm>
#include <cstddef>

#include "absl/base/config.h"

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace gangway::gc {
namespace {

void SetPoisoned([[maybe_unused]] const Region& region, [[maybe_unused]] bool poisoned) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  (poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region)(
      region.bottom, static_cast<size_t>(region.end - region.bottom));
#endif
}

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
  if (region.kind == RegionKind::kFree) SetPoisoned(region, true);
}

void SpaceMangler::Unpoison(const Region& region) const {
  if (enabled_) SetPoisoned(region, false);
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
