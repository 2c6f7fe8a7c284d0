#include "base/cpu_account.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace gangway {
namespace {

struct Metering {
  QuickCpuClock clock;
  CpuMeter* running = nullptr;
};
constinit thread_local Metering metering;

}  // namespace

int64_t CpuAccount::Nanos(CpuUse use) const {
  ScopedLock lock(mutex_);
  const Ledger& ledger = ledgers_[static_cast<size_t>(use)];
  int64_t nanos = ledger.nanos_of_ended;
  for (const CpuMeter* meter : ledger.meters) nanos += meter->Nanos();
  return nanos;
}

int64_t CpuAccount::TotalNanos() const {
  int64_t nanos = 0;
  for (int use = 0; use < static_cast<int>(CpuUse::kCount); ++use)
    nanos += Nanos(static_cast<CpuUse>(use));
  return nanos;
}

bool CpuAccount::IsAnyRunning(CpuUse use) const {
  ScopedLock lock(mutex_);
  return std::ranges::any_of(ledgers_[static_cast<size_t>(use)].meters, &CpuMeter::is_running);
}

CpuMeter::CpuMeter(CpuAccount& account, CpuUse use) : account_(account), use_(use) {
  ScopedLock lock(account_.mutex_);
  place_ = ledger().meters.insert(ledger().meters.end(), this);
}

CpuMeter::~CpuMeter() {
  GW_ASSERT(!is_running());
  ScopedLock lock(account_.mutex_);
  ledger().meters.erase(place_);
  ledger().nanos_of_ended += Nanos();
}

void CpuMeter::SetUse(CpuUse use) {
  ScopedLock lock(account_.mutex_);
  std::list<const CpuMeter*>& before = ledger().meters;
  use_ = use;
  ledger().meters.splice(ledger().meters.end(), before, place_);
}

int64_t CpuMeter::Nanos() const {
  for (;;) {
    const int64_t reading = reading_.load(std::memory_order_acquire);
    if ((reading & 1) == 0) return reading >> 1;
    const std::optional<int64_t> now = ReadClock(clock_.load(std::memory_order_relaxed));
    // If it has been stopped meanwhile, the clock may already count other work.
    if (reading_.load(std::memory_order_acquire) == reading)
      return now ? std::max<int64_t>((reading >> 1) + *now, 0) : 0;
  }
}

// A caller may have moved to another OS thread since its last call, so it must not keep the address
// of the thread-local data.
[[gnu::noinline]] CpuMeter* CpuMeter::SwitchTo(CpuMeter* next) {
  const int64_t now = metering.clock.Now();
  CpuMeter* last = std::exchange(metering.running, next);
  if (last != nullptr) {
    const int64_t total = (last->reading_.load(std::memory_order_relaxed) >> 1) + now;
    last->reading_.store(std::max(total, last->nanos_at_start_) * 2, std::memory_order_release);
  }
  if (next != nullptr) {
    GW_ASSERT(!next->is_running());
    next->nanos_at_start_ = next->reading_.load(std::memory_order_relaxed) >> 1;
    next->clock_.store(metering.clock.id(), std::memory_order_relaxed);
    next->reading_.store((next->nanos_at_start_ - now) * 2 + 1, std::memory_order_release);
  }
  return last;
}

}  // namespace gangway
