#include "runtime/thread/task/task.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/check.h"
#include "base/mutex.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/thread/stop/holdings.h"
#include "runtime/thread/stop/newest_frames.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// Most critical sections end within the overrun, and then nobody has to borrow the task.
constexpr std::chrono::microseconds kOverrun{200};
constexpr std::chrono::microseconds kWindow{100};

}  // namespace

Task::Task(JavaThread& thread, std::function<void()> job, Driver driver)
    : thread_(thread),
      job_([this, job = std::move(job)] {
        thread_.EndBlocking();
        job();
        ReturnIfBorrowed();
        thread_.BeginBlocking();
      }),
      driver_(driver) {
  thread.vm().threads().WhileStable([&] { thread.host.task = this; });
  thread.vm().threads().task_holders().NoteTaskExists();
}

bool Task::Claim() {
  ScopedLock lock(mutex_);
  while (is_borrowed_) {
    is_wanted_back_ = true;
    returned_.Wait(mutex_);
  }
  is_wanted_back_ = false;
  if (std::exchange(is_listed_, false)) thread_.vm().threads().task_holders().Remove(*this);
  return !std::exchange(claimed_, true);
}

bool Task::Run() {
  // A borrowed task must yield at the first good place, so its slice is over before it begins. For
  // any other, the timer may have ended the last slice just after that run did, and the request is
  // stale.
  if (is_borrowed_) {
    thread_.Request(JavaThread::kYieldRequest);
  } else if (thread_.IsRequested(JavaThread::kYieldRequest)) {
    thread_.Withdraw(JavaThread::kYieldRequest);
  }
  holds_to_reach_ = is_borrowed_ ? std::max<int64_t>(Holdings(thread_).count() - 1, 0) : 0;
  overrun_.reset();
  blocked_ = false;
  return std::exchange(started_, true) ? thread_.stack().Resume() : thread_.stack().Run(job_);
}

Task::Wait Task::Release() {
  ScopedLock lock(mutex_);
  return ReleaseLocked();
}

inline Task::Wait Task::ReleaseLocked() {
  GW_ASSERT(claimed_ && !is_listed_);
  claimed_ = false;
  // The thread is marked as suspended only now, so that whoever hears of a wake can claim the task.
  if (blocked_) thread_.wake_signal().MarkSuspended();
  ListIfWanted();
  return WaitLocked();
}

// Lists the task in TaskHolders if another thread could be waiting for it.
inline void Task::ListIfWanted() {
  if (thread_.holds.owned_locks <= 0) owns_wanted_lock.store(false, std::memory_order_relaxed);
  const bool holds_up_queue = is_queued && !thread_.wake_signal().is_suspended();
  if (Holdings(thread_).count() <= 0 && !holds_up_queue) return;
  is_listed_ = true;
  thread_.vm().threads().task_holders().Add(*this);
}

bool Task::RunBorrowed(JavaThread& borrower) {
  GW_ASSERT(!claimed_ && is_listed_);
  is_listed_ = false;
  claimed_ = is_borrowed_ = true;
  const bool was_blocked = blocked_;
  mutex_.Unlock();
  // The task is given back before the borrower can be held up by a pause.
  BlockingRegion region(borrower);
  const bool has_ended = driver_(*this);
  GW_CHECK(!has_ended);
  ScopedLock relock(mutex_);
  is_borrowed_ = false;
  const Wait wait = ReleaseLocked();
  // The host may be waiting for a wake that came meanwhile, or for a time that has changed.
  if (was_blocked && on_wake_) on_wake_();
  returned_.NotifyAll();
  return !wait.blocked;
}

Task::Wait Task::CurrentWait() {
  ScopedLock lock(mutex_);
  return WaitLocked();
}

Task::Wait Task::WaitLocked() const {
  if (claimed_ || !thread_.wake_signal().is_suspended()) return {};
  if (deadline_ == kNoDeadline) return {true, awaits_host, UINT64_MAX};
  std::chrono::nanoseconds left = deadline_ - std::chrono::steady_clock::now();
  return left.count() <= 0 ? Wait{} : Wait{true, awaits_host, static_cast<uint64_t>(left.count())};
}

void Task::SwapWakeFunction(std::function<void()>& function) {
  ScopedLock lock(mutex_);
  on_wake_.swap(function);
}

void Task::OnWake() {
  ScopedLock lock(mutex_);
  if (claimed_) return;
  ListIfWanted();
  if (on_wake_) on_wake_();
}

void Task::Yield() {
  if (may_yield && suspends_to_wait()) Suspend();
}

void Task::ReturnIfBorrowed() {
  needs_host_ = true;
  while (is_borrowed_) Suspend();
  needs_host_ = false;
}

void Task::EndSliceAt(const PollSite& site) {
  // A pin can last long, and polling at every step is slow. The timer asks again.
  if (pins > 0) return thread_.Withdraw(JavaThread::kYieldRequest);
  if (!site.is_wait() && may_yield && suspends_to_wait() && CanEndSliceAt(site)) Suspend();
  if (site.callee != nullptr && IsHostFunction(*site.callee)) ReturnIfBorrowed();
}

// Others could neither see that a task is half way through java.util.concurrent nor help it on, so
// a slice does not end there if that can be avoided.
bool Task::CanEndSliceAt(const PollSite& site) {
  if (!overrun_) overrun_.emplace(kWindow);
  overrun_->Tick(thread_.frames.newest);
  const bool is_late = overrun_->elapsed() >= kOverrun;
  if ((!is_late && Holdings(thread_).count() > holds_to_reach_) || IsInScopedAccess(thread_))
    return false;
  const NewestFrames frames(thread_);
  if (!frames.AnyInLibrary(CodeKind::kConcurrency, is_late ? overrun_->lasting_frame() : nullptr))
    return true;
  return is_late && site.kind != PollSite::kCall && overrun_->HasLasted(frames.frame()) &&
         !frames.AnyInLibrary(CodeKind::kLock, frames.frame());
}

}  // namespace gangway
