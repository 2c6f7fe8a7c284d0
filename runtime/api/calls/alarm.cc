#include "runtime/api/calls/alarm.h"

#include <algorithm>
#include <chrono>

#include "runtime/api/calls/host_context.h"

namespace gangway {
namespace {

// A task may be where it cannot yield, so it is asked until it does.
constexpr std::chrono::microseconds kYieldRepeat{200};

}  // namespace

gw_error* Alarm::Arm(uint64_t nanoseconds, uint64_t budget) {
  if (nanoseconds != 0)
    deadline_ = DeadlineAfter(std::chrono::nanoseconds(std::min<uint64_t>(nanoseconds, INT64_MAX)));
  if (budget == 0) return Schedule(deadline_);
  budget_.emplace(thread_, budget);
  return Schedule(std::min(deadline_, EarliestMomentToSpend(budget)));
}

Deadline Alarm::OnDue(Deadline now) {
  if (effect_ == Effect::kYield) {
    rung_.store(true);
    thread_.Request(JavaThread::kYieldRequest);
    return now + kYieldRepeat;
  }
  if (now < deadline_) {
    if (const uint64_t left = budget_->Left(); left != 0)
      return std::min(deadline_, EarliestMomentToSpend(left));
    budget_->StopOwnThreadsIfToBlame();
  }
  HostContext::Find(thread_)->is_over_budget = now < deadline_;
  rung_.store(true);
  thread_.Terminate(Termination::kTimeout);
  return kNoDeadline;
}

}  // namespace gangway
