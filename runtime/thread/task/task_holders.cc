#include "runtime/thread/task/task_holders.h"

#include <algorithm>
#include <chrono>

#include "base/mutex.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/stop/newest_frames.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// How long a host's call, waiting in library code, bears with a task that is blocked or is in the
// guest's code. The library calls the guest while it holds its locks, and such a call is mostly
// brief.
constexpr std::chrono::milliseconds kPatience{100};
constexpr std::chrono::microseconds kLookAgain{500};

}  // namespace

void TaskHolders::Add(Task& task) {
  ScopedLock lock(mutex_);
  tasks_.insert(&task);
  for (JavaThread* waiter : waiters_) waiter->Wake();
}

void TaskHolders::Remove(Task& task) {
  ScopedLock lock(mutex_);
  tasks_.erase(&task);
}

bool ContendedWait::Block(IsInTheWay is_in_the_way, Deadline deadline, const PollSite& site) {
  TaskHolders& holders = thread_.vm().threads().task_holders();
  Task* own = thread_.host.task;
  const bool suspends = own != nullptr && own->suspends_to_wait();
  // A task that suspends gives the host its thread back, and the host can resume the holder.
  if (!holders.has_tasks_.load() || (suspends && !own->is_borrowed()))
    return JustBlock(deadline, site);

  auto edit_waiters = [&](auto edit) {
    ScopedLock lock(holders.mutex_);
    if (!suspends) edit(holders.waiters_);
  };
  edit_waiters([&](auto& waiters) { waiters.push_back(&thread_); });
  const bool may_refuse = own == nullptr && thread_.host.in_call && deadline == kNoDeadline;
  const Outcome outcome = Help(holders, is_in_the_way, may_refuse);
  if (outcome == Outcome::kLookAgainSoon) deadline = std::min(deadline, DeadlineAfter(kLookAgain));
  const bool goes_on = outcome == Outcome::kLookAgainNow || outcome == Outcome::kRefuse
                           ? thread_.Poll(site)
                           : JustBlock(deadline, site);
  edit_waiters([&](auto& waiters) { std::erase(waiters, &thread_); });
  if (!goes_on || outcome != Outcome::kRefuse) return goes_on;
  return Throw(
      thread_, kIllegalMonitorStateException,
      Cat("This call would wait for ", what_,
          " that a suspended task holds: finish that task first, or make this call a task"));
}

ContendedWait::Outcome ContendedWait::Help(TaskHolders& holders, IsInTheWay is_in_the_way,
                                           bool may_refuse) {
  ScopedLock lock(holders.mutex_);
  Outcome if_none = Outcome::kWait;
  for (Task* task : holders.tasks_) {
    // Waiting for this mutex would take the two in the wrong order.
    if (!task->mutex_.TryLock()) {
      if_none = Outcome::kLookAgainSoon;
      continue;
    }
    if (!is_in_the_way(task->thread())) {
      task->mutex_.Unlock();
      continue;
    }
    if (const std::optional<Outcome> instead = WhyNotBorrow(*task, may_refuse)) {
      task->mutex_.Unlock();
      if (*instead == Outcome::kWait) continue;  // The caller may be waiting for others too.
      return *instead;
    }
    holders.tasks_.erase(task);
    std::erase(holders.waiters_, &thread_);  // Or giving the task back would end its next wait.
    lock.Unlock();
    return task->RunBorrowed(thread_) ? Outcome::kLookAgainNow : Outcome::kLookAgainSoon;
  }
  return if_none;
}

std::optional<ContendedWait::Outcome> ContendedWait::WhyNotBorrow(Task& task, bool may_refuse) {
  task.mutex_.AssertHeld();
  if (task.is_wanted_back_) return Outcome::kLookAgainSoon;
  const NewestFrames frames(task.thread());
  if (frames.is_in_host_function() || task.needs_host_)
    return may_refuse ? Outcome::kRefuse : Outcome::kWait;
  if (frames.is_in_library() && !task.WaitLocked().blocked) {
    patience_ends_ = kNoDeadline;
    return std::nullopt;
  }
  if (!may_refuse) return Outcome::kWait;
  return IsPatient() ? std::nullopt : std::optional(Outcome::kRefuse);
}

bool ContendedWait::JustBlock(Deadline deadline, const PollSite& site) {
  if (thread_.host.task != nullptr) thread_.host.task->is_queued = is_queued_;
  const bool goes_on = thread_.Block(deadline, site);
  if (thread_.host.task != nullptr) thread_.host.task->is_queued = false;
  return goes_on;
}

bool ContendedWait::IsPatient() {
  if (!NewestFrames(thread_, NewestFrames(thread_).FindLockFrames().count).is_in_library())
    return false;
  if (patience_ends_ == kNoDeadline) patience_ends_ = DeadlineAfter(kPatience);
  return std::chrono::steady_clock::now() < patience_ends_;
}

}  // namespace gangway
