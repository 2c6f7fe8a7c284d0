#include "base/os/quick_cpu_clock.h"

#include <pthread.h>

namespace gangway {
namespace {

constexpr int64_t kLongestGap = 16 * kMicrosecond;
constexpr int64_t kTimeToMeasureRate = kMillisecond;

}  // namespace

int64_t QuickCpuClock::AskKernel() {
  // The id is read each time, since the child of a fork has another.
  pthread_getcpuclockid(pthread_self(), &id_);
  nanos_at_asking_ = ThreadCpuNanos();
  const int64_t now = NowNanos();
  last_ticks_ = ticks_at_asking_ = Ticks();
  if (first_ticks_ == 0 || last_ticks_ <= first_ticks_) {
    first_ticks_ = last_ticks_;
    first_nanos_ = now;
  } else if (now - first_nanos_ >= kTimeToMeasureRate) {
    const double rate =
        static_cast<double>(now - first_nanos_) / static_cast<double>(last_ticks_ - first_ticks_);
    nanos_per_tick_ = static_cast<uint64_t>(rate * (1 << kFractionBits));
    longest_gap_ = static_cast<uint64_t>(kLongestGap / rate);
  }
  return nanos_at_asking_;
}

}  // namespace gangway
