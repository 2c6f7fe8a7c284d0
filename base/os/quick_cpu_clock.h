// The calling thread's processor time, mostly without a system call.
//
// Asking the kernel costs ten times as much as a whole call from the host. But a thread that looks
// at the processor's counter twice within a few microseconds has hardly been off its core in
// between, so the counter tells how far its clock has moved. The kernel is asked only after a
// longer gap, and now and then so that small errors cannot add up.
#ifndef GANGWAY_BASE_OS_QUICK_CPU_CLOCK_H_
#define GANGWAY_BASE_OS_QUICK_CPU_CLOCK_H_

#include <cstdint>
#include <ctime>

#include "base/os/clock.h"

namespace gangway {

// Each belongs to one OS thread.
class QuickCpuClock {
 public:
  // Close to ThreadCpuNanos(). It may step back a little when it is corrected.
  int64_t Now() {
    const uint64_t ticks = Ticks();
    const uint64_t since_asking = ticks - ticks_at_asking_;
    if (ticks - last_ticks_ >= longest_gap_ || since_asking >= kGapsPerAsking * longest_gap_)
        [[unlikely]]
      return AskKernel();
    last_ticks_ = ticks;
    return nanos_at_asking_ + static_cast<int64_t>(since_asking * nanos_per_tick_ >> kFractionBits);
  }

  // By which other threads can read the exact clock, once Now has been called.
  clockid_t id() const { return id_; }

 private:
  static constexpr uint64_t kGapsPerAsking = 32;
  static constexpr int kFractionBits = 24;

  static uint64_t Ticks() {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return NowNanos();
#endif
  }
  int64_t AskKernel();

  uint64_t last_ticks_ = 0;
  uint64_t longest_gap_ = 0;  // Zero until the counter's rate is known.
  uint64_t ticks_at_asking_ = 0;
  int64_t nanos_at_asking_ = 0;
  uint64_t nanos_per_tick_ = 0;  // With kFractionBits after the point.
  // The rate is measured from this first reading of the counter and of NowNanos.
  uint64_t first_ticks_ = 0;
  int64_t first_nanos_ = 0;
  clockid_t id_ = 0;
};

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_QUICK_CPU_CLOCK_H_
