#include "runtime/api/vm/budgets.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/os/cores.h"
#include "runtime/api/vm/embedding.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

// Only a collection that wakes a finalizer or a cleaner can set an idle VM going unannounced.
constexpr std::chrono::seconds kRestBetweenLooks{1};
// A pool that only wakes up and finds no work stays far below a tenth of a budget.
constexpr uint64_t kShareOfBlame = 10;
constexpr const char* kVmIsOverBudget = "The guest has used up its whole budget of processor time";

uint64_t Remainder(uint64_t budget, int64_t spent) {
  return budget - std::min<uint64_t>(budget, std::max<int64_t>(spent, 0));
}

}  // namespace

Deadline EarliestMomentToSpend(uint64_t cpu_nanos) {
  static const uint32_t kCores = ProcessorCount();
  return DeadlineAfter(
      std::chrono::nanoseconds(std::clamp<uint64_t>(cpu_nanos / kCores, kMillisecond, INT64_MAX)));
}

CallBudget::CallBudget(JavaThread& thread, uint64_t nanos)
    : thread_(thread),
      nanos_(nanos),
      own_threads_at_start_(thread.vm().cpu().Nanos(CpuUse::kOwnThreads)),
      all_at_start_(ReadMeters() + own_threads_at_start_) {}

// All but the guest's own threads. The call's thread is one of those if it has called the host.
int64_t CallBudget::ReadMeters() const {
  const CpuMeter& meter = thread_.cpu.meter;
  return (meter.use() == CpuUse::kCalls ? meter.Nanos() : 0) +
         thread_.vm().cpu().Nanos(CpuUse::kCollection);
}

uint64_t CallBudget::Left() const {
  const int64_t all = ReadMeters() + thread_.vm().cpu().Nanos(CpuUse::kOwnThreads);
  return Remainder(nanos_, all - all_at_start_);
}

void CallBudget::StopOwnThreadsIfToBlame() const {
  const int64_t spent = thread_.vm().cpu().Nanos(CpuUse::kOwnThreads) - own_threads_at_start_;
  if (std::cmp_less_equal(spent, nanos_ / kShareOfBlame)) return;
  thread_.vm().Part<gw_vm>().budget.EndVm(
      "A call has used up its budget of processor time with the guest's own threads at work");
}

gw_error* VmBudget::Set(uint64_t nanos) {
  nanos_ = nanos;
  if (nanos != 0 && Remainder(nanos, vm_.cpu().TotalNanos()) == 0) {
    EndVm(kVmIsOverBudget);
    return nullptr;
  }
  return Watch();
}

gw_error* VmBudget::Watch() {
  may_rest_ = false;
  gw_error* no_timer = nanos_ == 0 ? nullptr : Schedule(EarliestMomentToSpend(0));
  if (no_timer != nullptr) may_rest_ = true;  // So that no call runs unwatched.
  return no_timer;
}

Deadline VmBudget::OnDue(Deadline now) {
  const uint64_t budget = nanos_;
  if (budget == 0) return kNoDeadline;
  const CpuAccount& account = vm_.cpu();
  const int64_t spent = account.TotalNanos();
  const uint64_t left = Remainder(budget, spent);
  if (left == 0) {
    EndVm(kVmIsOverBudget);
    return kNoDeadline;
  }
  const Deadline next = EarliestMomentToSpend(left);
  const bool is_idle = std::exchange(spent_at_last_look_, spent) == spent &&
                       !account.IsAnyRunning(CpuUse::kCalls) &&
                       !account.IsAnyRunning(CpuUse::kOwnThreads);
  const bool was_idle = may_rest_.exchange(is_idle);
  return was_idle && is_idle ? std::max(next, now + kRestBetweenLooks) : next;
}

void VmBudget::EndVm(const char* reason) {
  const char* none = nullptr;
  reason_for_end_.compare_exchange_strong(none, reason);
  vm_.threads().TerminateAll(Termination::kShutdown);
}

}  // namespace gangway
