#include "runtime/thread/cpu_clock.h"

#include <pthread.h>

#include <algorithm>

namespace gangway {
namespace {

constinit thread_local int64_t caller_earlier_total = 0;
constinit thread_local int64_t caller_earlier_user = 0;

int64_t NanosSince(clockid_t id, int64_t earlier) {
  timespec time{};
  if (id == 0 || clock_gettime(id, &time) != 0) return 0;
  return std::max<int64_t>(time.tv_sec * 1'000'000'000 + time.tv_nsec - earlier, 0);
}

// On Linux the low two bits of a thread's clock say what it counts, and 1 is time in user mode.
clockid_t UserClock(clockid_t id) { return id == 0 ? 0 : (id & ~3) | 1; }

}  // namespace

CpuClock CpuClock::OfCaller() {
  CpuClock clock;
  pthread_getcpuclockid(pthread_self(), &clock.id_);
  clock.earlier_total_ = caller_earlier_total;
  clock.earlier_user_ = caller_earlier_user;
  return clock;
}

void CpuClock::RestartCaller() {
  const clockid_t id = OfCaller().id_;
  caller_earlier_total = NanosSince(id, 0);
  caller_earlier_user = NanosSince(UserClock(id), 0);
}

int64_t CpuClock::TotalNanos() const { return NanosSince(id_, earlier_total_); }

// The kernel counts user time in ticks, so it can run ahead of the total.
int64_t CpuClock::UserNanos() const {
  return std::min(NanosSince(UserClock(id_), earlier_user_), TotalNanos());
}

}  // namespace gangway
