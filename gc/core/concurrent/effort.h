// How hard one cycle of Shenandoah or ZGC tries to free memory.
#ifndef GANGWAY_GC_CORE_CONCURRENT_EFFORT_H_
#define GANGWAY_GC_CORE_CONCURRENT_EFFORT_H_

#include <cstdint>

namespace gangway::gc {

enum class Effort : uint8_t {
  kUsual,
  // Empties every region that it can. The stress mode uses it to shake out faults.
  kMoveAll,
  // The last three are for a failed allocation. Each is tried if the one before was not enough.
  // This one moves objects even for a small gain, and Shenandoah runs it in one pause.
  kUrgent,
  // Also empties regions that hold little garbage. Shenandoah compacts the whole heap in a pause.
  kThorough,
  // Also clears soft references.
  kClearSoft,
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_CONCURRENT_EFFORT_H_
