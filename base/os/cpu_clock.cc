#include "base/os/cpu_clock.h"

#include <pthread.h>

#include <algorithm>

#include "base/os/clock.h"

namespace gangway {
namespace {

int64_t Read(clockid_t id) { return id == 0 ? 0 : ReadClock(id).value_or(0); }

// On Linux the low two bits of a thread's clock say what it counts, and 1 is time in user mode.
clockid_t UserClock(clockid_t id) { return id == 0 ? 0 : (id & ~3) | 1; }

}  // namespace

void CpuClock::Start() {
  if (id_ != 0 || pthread_getcpuclockid(pthread_self(), &id_) != 0) return;
  total_offset_ -= Read(id_);
  user_offset_ -= Read(UserClock(id_));
}

void CpuClock::Stop() {
  total_offset_ += Read(id_);
  user_offset_ += Read(UserClock(id_));
  id_ = 0;
}

int64_t CpuClock::TotalNanos() const { return std::max<int64_t>(total_offset_ + Read(id_), 0); }

// The kernel counts user time in ticks, so it can run ahead of the total.
int64_t CpuClock::UserNanos() const {
  return std::clamp<int64_t>(user_offset_ + Read(UserClock(id_)), 0, TotalNanos());
}

}  // namespace gangway
