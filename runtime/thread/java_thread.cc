#include "runtime/thread/java_thread.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "gc/workgang/cores.h"
#include "gc/workgang/os_thread.h"
#include "runtime/object/exceptions.h"
#include "runtime/room.h"
#include "runtime/thread/library_daemons.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/stop.h"
#include "runtime/thread/task.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

void FutexWait(std::atomic<uint32_t>& word, uint32_t value, Deadline deadline) {
  int64_t nanos = std::chrono::nanoseconds(deadline.time_since_epoch()).count();
  timespec until = {.tv_sec = nanos / 1'000'000'000, .tv_nsec = nanos % 1'000'000'000};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, value,
          deadline == kNoDeadline ? nullptr : &until, nullptr, FUTEX_BITSET_MATCH_ANY);
}

// Threads that hand work back and forth get their answer sooner than they would wake. After each
// spin in vain, twice as many waits go without one.
[[gnu::noinline]] bool SpinForWake(const std::atomic<uint32_t>& word, uint32_t woken) {
  constexpr int64_t kSpinNanos = 20 * gc::kMicrosecond;
  constexpr uint32_t kMaxSkipped = 255;
  constinit thread_local uint32_t penalty = 0;
  constinit thread_local uint32_t to_skip = 0;
  if (to_skip != 0) {
    --to_skip;
    return false;
  }
  bool was_woken =
      gc::SpinUntil(kSpinNanos, [&] { return word.load(std::memory_order_relaxed) == woken; });
  to_skip = penalty = was_woken ? 0 : std::min(2 * penalty + 1, kMaxSkipped);
  return was_woken;
}

}  // namespace

Deadline DeadlineAfter(std::chrono::nanoseconds wait) {
  Deadline now = std::chrono::steady_clock::now();
  // However long, a timed wait is still one.
  return now + std::min(wait, kNoDeadline - now - std::chrono::nanoseconds(1));
}

JavaThread::JavaThread(Vm& vm, uint32_t id)
    : hash_state(id * 0x9e3779b1U | 1),
      metaspace_base_(vm.metaspace().base()),
      vm_(vm),
      id_(id),
      stack_(*this, vm.memory()) {}

JavaThread::~JavaThread() = default;

void JavaThread::Enter(absl::FunctionRef<void()> job) {
  stack_.Run([&] {
    EndBlocking();
    cpu_clock.Start();
    job();
    cpu_clock.Stop();
    BeginBlocking();
  });
}

void JavaThread::AcknowledgeStop() {
  std::atomic_thread_fence(std::memory_order_seq_cst);  // For kFenceRequest.
  if (IsRequested(kStopRequest)) vm_.threads().NotifyStopped();
}

void JavaThread::StopHere() {
  std::atomic_thread_fence(std::memory_order_seq_cst);  // For kFenceRequest.
  if (IsRequested(kStopRequest)) vm_.threads().AwaitResume(*this);
}

bool JavaThread::ServeRequests() { return ServeRequests({}); }

bool JavaThread::ServeRequests(const PollSite& site) {
  if (IsRequested(kStopRequest)) {
    StopHere();
    OnResume();
  }
  if (IsRequested(kYieldRequest)) task->EndSliceAt(site);
  return !MustUnwindAt(site) || ThrowTermination(*this);
}

bool JavaThread::MustUnwindAt(const PollSite& site) {
  if (!IsRequested(kTerminateRequest)) return false;
  ClearTermination(Termination::kNone);  // The request may have come after its reason was cleared.
  const Termination reason = requested_termination();
  if (reason == Termination::kNone) return false;
  if (reason >= Termination::kExit || boundary == nullptr || (is_unwinding_ && has_exception()))
    return is_unwinding_ = true;
  if (stop_ == nullptr) stop_ = std::make_unique<Stop>(*this);
  return is_unwinding_ = stop_->IsDueAt(site);
}

bool JavaThread::ShouldGiveUpAllocating() {
  return termination() != Termination::kNone || MustUnwindAt({PollSite::kAllocation});
}

bool JavaThread::PollAtHandler(const Class& holder, bool catches_all) {
  if (!holder.loader->is_library()) ResumeUnwinding();
  if (Poll()) return true;
  if (stop_ == nullptr || requested_termination() >= Termination::kExit) return false;
  is_unwinding_ = !stop_->AllowsHandler(holder, catches_all);
  return !is_unwinding_;
}

void JavaThread::ResumeUnwinding() {
  if (stop_ == nullptr || !stop_->has_begun()) return;
  is_unwinding_ = true;
  ThrowTermination(*this);
}

void JavaThread::CleanUp(absl::FunctionRef<void()> job) {
  if (requested_termination() >= Termination::kExit) return;
  Local pending(*this, TakeException());
  const bool was_unwinding = std::exchange(is_unwinding_, false);
  job();
  if (termination() != Termination::kNone) return;
  exception = *pending;
  is_unwinding_ = was_unwinding;
}

bool JavaThread::HandleLimit(const Slot* needed, const Method* callee) {
  if (std::exchange(wants_room_, false)) MakeRoom(*this, 0);
  const ptrdiff_t beyond = needed - stack_.java_limit();
  if (beyond >= 0 && !EnsureRoom(*this, beyond * sizeof(Slot))) return ThrowStackOverflow(*this);
  if (!stack_.GrowJavaStack(needed)) return ThrowStackOverflow(*this);
  // A request sets its bit and then trips the word, so one of the two is seen.
  limit_.store(reinterpret_cast<uintptr_t>(stack_.java_limit()));
  if ((requests_.load() & kPolledRequests) == 0) return true;
  const bool goes_on =
      ServeRequests({callee != nullptr ? PollSite::kCall : PollSite::kBackEdge, callee});
  if (IsAnyRequested(kTerminateRequest | kYieldRequest)) limit_.store(0, std::memory_order_relaxed);
  return goes_on;
}

bool JavaThread::Block(Deadline deadline, const PollSite& site) {
  if (!Poll(site)) return false;
  if (stop_ != nullptr) deadline = stop_->BoundWait(deadline);
  if (task != nullptr && task->suspends_to_wait()) {
    if (wake_state_.load() != kWoken) task->SuspendUntil(deadline);
    wake_state_.exchange(kIdle);
  } else if (is_library_daemon && IsWaitingForWork(*this, deadline)) {
    if (!SleepUntil(DeadlineAfter(std::chrono::nanoseconds(gc::kIdleThreadNanos))))
      GiveUpOsThread();
  } else {
    SleepUntil(deadline);
  }
  return Poll(site);
}

bool JavaThread::SleepUntil(Deadline deadline) {
  BlockingRegion region(*this);
  uint32_t state = kIdle;
  if (!SpinForWake(wake_state_, kWoken) && wake_state_.compare_exchange_strong(state, kAsleep))
    FutexWait(wake_state_, kAsleep, deadline);
  return wake_state_.exchange(kIdle) == kWoken;
}

// DriveThread takes over from here.
void JavaThread::GiveUpOsThread() {
  cpu_clock.Stop();
  {
    BlockingRegion region(*this);
    stack_.Suspend();
    wake_state_.exchange(kIdle);
  }
  cpu_clock.Start();
}

void JavaThread::Wake() {
  uint32_t state = wake_state_.exchange(kWoken);
  if (state == kAsleep) syscall(SYS_futex, &wake_state_, FUTEX_WAKE_PRIVATE, 1);
  if (state >= kPolling) eventfd_write(static_cast<int>(state - kPolling), 1);
  if (state != kSuspended) return;
  if (task != nullptr) return task->OnWake();
  if (vm_.starter().Spawn([this] { DriveThread(*this, stack_.Resume()); })) return;
  wake_state_.store(kSuspended);
  vm_.starter().has_stranded_daemon = true;
}

void JavaThread::Request(RequestBit bit) {
  requests_.fetch_or(bit);
  limit_.store(0);
}

void JavaThread::Terminate(Termination reason) {
  // The reasons are in order of weight.
  Termination before = requested_termination();
  while (before < reason && !termination_.compare_exchange_weak(before, reason)) {
  }
  Request(kTerminateRequest);
  Wake();
}

void JavaThread::ClearTermination(Termination at_most) {
  Termination reason = requested_termination();
  if (reason > at_most) return;
  is_unwinding_ = false;
  stop_.reset();
  Withdraw(kTerminateRequest);
  if (!termination_.compare_exchange_strong(reason, Termination::kNone)) Request(kTerminateRequest);
}

}  // namespace gangway
