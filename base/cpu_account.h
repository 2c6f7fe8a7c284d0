// The processor time that has been spent for one VM, on any thread.
//
// Time is counted by meters. An OS thread runs at most one meter at a time, so when one VM's work
// is interrupted by another's, or a guest's by a collection, nothing is counted twice. Starting and
// stopping a meter takes no lock, since each call from the host does it.
#ifndef GANGWAY_BASE_CPU_ACCOUNT_H_
#define GANGWAY_BASE_CPU_ACCOUNT_H_

#include <array>
#include <atomic>
#include <cstdint>
#include <list>

#include "base/mutex.h"
#include "base/os/quick_cpu_clock.h"

namespace gangway {

enum class CpuUse : uint8_t {
  kCalls,       // The host's calls and tasks.
  kOwnThreads,  // The threads that the guest or its library has started.
  kCollection,
  kCompilation,
  kCount,
};

class CpuMeter;

// Any thread may use it.
class CpuAccount {
 public:
  // It includes the time of meters that are running, each of which costs a system call.
  int64_t Nanos(CpuUse use) const;
  int64_t TotalNanos() const;
  // A meter also runs while its thread sleeps.
  bool IsAnyRunning(CpuUse use) const;

 private:
  friend class CpuMeter;

  struct Ledger {
    std::list<const CpuMeter*> meters;
    int64_t nanos_of_ended = 0;
  };

  mutable Mutex mutex_{LockRank::kCpuAccount};
  std::array<Ledger, static_cast<size_t>(CpuUse::kCount)> ledgers_ ABSL_GUARDED_BY(mutex_);
};

// It runs on at most one OS thread at a time, though not always the same one.
class CpuMeter {
 public:
  CpuMeter(CpuAccount& account, CpuUse use);
  CpuMeter(const CpuMeter&) = delete;
  CpuMeter& operator=(const CpuMeter&) = delete;
  ~CpuMeter();

  // For a meter that has not run yet.
  void SetUse(CpuUse use);
  CpuUse use() const { return use_; }
  // Any thread may ask.
  int64_t Nanos() const;

  // Stops the calling thread's meter and starts `next`. Gives the one stopped. Either may be null.
  static CpuMeter* SwitchTo(CpuMeter* next);

 private:
  friend class CpuAccount;

  CpuAccount::Ledger& ledger() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(account_.mutex_) {
    return account_.ledgers_[static_cast<size_t>(use_)];
  }
  bool is_running() const { return (reading_.load(std::memory_order_acquire) & 1) != 0; }

  CpuAccount& account_;
  CpuUse use_;
  std::list<const CpuMeter*>::iterator place_;
  // The low bit tells whether it is running. If so, the other bits are what must be added to the
  // thread's clock to give the total, and otherwise they are the total. With both in one word, a
  // reader never sees half of a change.
  std::atomic<int64_t> reading_{0};
  std::atomic<clockid_t> clock_{0};
  int64_t nanos_at_start_ = 0;
};

// Runs a meter on the calling thread, in place of the one that was running.
class MeterScope {
 public:
  explicit MeterScope(CpuMeter& meter) : outer_(CpuMeter::SwitchTo(&meter)) {}
  MeterScope(const MeterScope&) = delete;
  MeterScope& operator=(const MeterScope&) = delete;
  ~MeterScope() { CpuMeter::SwitchTo(outer_); }

 private:
  CpuMeter* const outer_;
};

// The same with a meter of its own, for work that is long enough to bear the cost of making one.
class CpuChargeScope {
 public:
  CpuChargeScope(CpuAccount& account, CpuUse use) : meter_(account, use) {}

 private:
  CpuMeter meter_;
  const MeterScope scope_{meter_};
};

}  // namespace gangway

#endif  // GANGWAY_BASE_CPU_ACCOUNT_H_
