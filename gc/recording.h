// The detail behind a heap's events, for a host that wants it. What comes for a
// pause, or for a concurrent cycle, belongs to the next Event of that kind.
#ifndef GANGWAY_GC_RECORDING_H_
#define GANGWAY_GC_RECORDING_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace gangway::gc {

struct PhaseTime {
  // Stands for the thread that runs the collection, and for the phase as a whole.
  static constexpr int32_t kCoordinator = -1;

  const char* name = "";  // A literal.
  int32_t worker = kCoordinator;
  bool concurrent = false;
  int64_t start_nanos = 0;  // As in Event.
  int64_t duration_nanos = 0;
};

enum class RegionUse : uint8_t {
  kFree,
  kEden,
  kSurvivor,
  kOld,  // Also any ordinary region of a heap without generations.
  kHumongous,
  kImage,
};

// The heap's regions in order of address; free ones at the end may be left out.
struct RegionMap {
  struct Cell {
    RegionUse use = RegionUse::kFree;
    uint8_t used_percent = 0;
  };

  bool concurrent = false;
  size_t region_bytes = 0;
  std::vector<Cell> cells;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_RECORDING_H_
