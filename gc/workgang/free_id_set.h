// Lends small numbers to threads, each to one thread at a time. G1 uses them to share a few caches
// among any number of mutators.
#ifndef GANGWAY_GC_WORKGANG_FREE_ID_SET_H_
#define GANGWAY_GC_WORKGANG_FREE_ID_SET_H_

#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>

#include "base/check.h"

namespace gangway::gc {

// Lends out the ids below a count of at most 63. It never waits.
class FreeIdSet {
 public:
  explicit FreeIdSet(uint32_t count) : free_((uint64_t{1} << count) - 1) {}

  std::optional<uint32_t> TryClaim() {
    uint64_t ids = free_.load();
    while (ids != 0) {
      if (free_.compare_exchange_weak(ids, ids & (ids - 1))) return std::countr_zero(ids);
    }
    return std::nullopt;
  }
  void Release(uint32_t id) {
    const uint64_t bit = uint64_t{1} << id;
    const uint64_t before = free_.fetch_or(bit);
    GW_ASSERT((before & bit) == 0);
  }

 private:
  std::atomic<uint64_t> free_;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_WORKGANG_FREE_ID_SET_H_
