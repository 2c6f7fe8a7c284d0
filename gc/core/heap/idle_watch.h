// Says when to collect a heap whose program has gone quiet, so that it keeps no garbage.
//
// The watch is like an alarm clock. It is set when the program has allocated enough to be worth a
// collection, and postponed whenever the program causes one itself. An idle collection clears it,
// and only the program sets it again. So a heap that stays idle needs no thread and no timer.
#ifndef GANGWAY_GC_CORE_HEAP_IDLE_WATCH_H_
#define GANGWAY_GC_CORE_HEAP_IDLE_WATCH_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/os/clock.h"
#include "gc/core/space/region_table.h"

namespace gangway::gc {

// Any thread may use it.
class IdleWatch {
 public:
  explicit IdleWatch(const RegionTable& regions) : regions_(regions) {}

  // True if this call set the watch. The collector's thread must then be woken.
  [[nodiscard]] bool OnAllocated(size_t bytes) {
    if ((allocated_ += bytes) <= std::max(TolerableBytes(), kept_ / kKeptPerGarbage) || set_)
      return false;
    quiet_since_ = NowNanos();
    return !set_.exchange(true);
  }
  // The program has caused a collection, or holds one off.
  void OnBusy() {
    quiet_since_ = NowNanos();
    if (regions_.committed_bytes() > TolerableBytes()) set_ = true;
  }

  bool is_set() const { return set_; }
  // The NowNanos() at which to collect, or kNever.
  int64_t due() const { return set_ ? quiet_since_ + quiet_nanos_ : kNever; }
  void set_quiet_nanos(int64_t nanos) { quiet_nanos_ = nanos; }

  void OnIdleCollectionStart() {
    allocated_ = 0;
    set_ = false;
  }
  void OnIdleCollectionEnd() { kept_ = regions_.used_count() * regions_.region_bytes(); }

 private:
  // A collection costs as much as the heap keeps, so a large heap waits for more garbage.
  static constexpr size_t kKeptPerGarbage = 8;

  size_t TolerableBytes() const { return std::max(kMiB, 2 * regions_.region_bytes()); }

  const RegionTable& regions_;
  std::atomic<int64_t> quiet_nanos_{2 * kSecond};
  std::atomic<bool> set_{false};
  std::atomic<int64_t> quiet_since_{0};
  // The bytes allocated since the last idle collection began, and those in use when it ended.
  std::atomic<size_t> allocated_{0};
  std::atomic<size_t> kept_{0};
};

}  // namespace gangway::gc

#endif  // GANGWAY_GC_CORE_HEAP_IDLE_WATCH_H_
