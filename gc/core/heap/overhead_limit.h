// Decides when a nearly full heap gives up. Each last-resort collection of such a heap frees just
// enough for the next few allocations, so without a limit the program would do little but collect,
// and never get its OutOfMemoryError.
#ifndef GANGWAY_GC_CORE_HEAP_OVERHEAD_LIMIT_H_
#define GANGWAY_GC_CORE_HEAP_OVERHEAD_LIMIT_H_

#include <cstdint>

namespace gangway::gc {

// Only the holder of the PausePermit uses it.
class OverheadLimit {
 public:
  // Counts a collection that a failed allocation has caused. True if that allocation is to fail,
  // because too many in a row have left the heap all but full. The count then starts again.
  [[nodiscard]] bool IsExceededAfter(bool left_heap_all_but_full) {
    constexpr uint32_t kMostInARow = 4;
    in_a_row_ = left_heap_all_but_full ? in_a_row_ + 1 : 0;
    if (in_a_row_ < kMostInARow) return false;
    in_a_row_ = 0;
    return true;
  }

 private:
  uint32_t in_a_row_ = 0;
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_OVERHEAD_LIMIT_H_
