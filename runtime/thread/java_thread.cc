#include "runtime/thread/java_thread.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "gc/workgang/cores.h"
#include "runtime/object/exceptions.h"
#include "runtime/room.h"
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
    job();
    BeginBlocking();
  });
}

void JavaThread::AcknowledgeStop() { vm_.threads().NotifyStopped(); }

void JavaThread::StopHere() { vm_.threads().AwaitResume(*this); }

bool JavaThread::ServeRequests() {
  if (IsRequested(kStopRequest)) {
    StopHere();
    OnResume();
  }
  if (IsRequested(kYieldRequest)) {
    Withdraw(kYieldRequest);
    if (termination() == Termination::kNone) task->Yield();
  }
  if (!IsRequested(kTerminateRequest)) return true;
  ClearTermination(Termination::kNone);  // The request may have come after its reason was cleared.
  return termination() == Termination::kNone || ThrowTermination(*this);
}

bool JavaThread::HandleLimit(const Slot* needed) {
  if (std::exchange(wants_room_, false)) MakeRoom(*this, 0);
  const ptrdiff_t beyond = needed - stack_.java_limit();
  if (beyond >= 0 && !EnsureRoom(*this, beyond * sizeof(Slot))) return ThrowStackOverflow(*this);
  if (!stack_.GrowJavaStack(needed)) return ThrowStackOverflow(*this);
  // A request sets its bit and then trips the word, so one of the two is seen.
  limit_.store(reinterpret_cast<uintptr_t>(stack_.java_limit()));
  if (requests_.load() == 0 || ServeRequests()) return true;
  limit_.store(0);
  return false;
}

bool JavaThread::Block(Deadline deadline) {
  if (!Poll()) return false;
  {
    BlockingRegion region(*this);
    uint32_t state = kIdle;
    if (task != nullptr && task->can_suspend()) {
      if (wake_state_.load() != kWoken) task->SuspendUntil(deadline);
    } else if (!SpinForWake(wake_state_, kWoken) &&
               wake_state_.compare_exchange_strong(state, kAsleep)) {
      FutexWait(wake_state_, kAsleep, deadline);
    }
    wake_state_.exchange(kIdle);
  }
  return Poll();
}

void JavaThread::Wake() {
  uint32_t state = wake_state_.exchange(kWoken);
  if (state == kAsleep) syscall(SYS_futex, &wake_state_, FUTEX_WAKE_PRIVATE, 1);
  if (state == kSuspended) task->OnWake();
  if (state >= kPolling) eventfd_write(static_cast<int>(state - kPolling), 1);
}

void JavaThread::Request(RequestBit bit) {
  requests_.fetch_or(bit);
  limit_.store(0);
}

void JavaThread::Terminate(Termination reason) {
  // The reasons are in order of weight.
  Termination before = termination();
  while (before < reason && !termination_.compare_exchange_weak(before, reason)) {
  }
  Request(kTerminateRequest);
  Wake();
}

void JavaThread::ClearTermination(Termination at_most) {
  Termination reason = termination();
  if (reason > at_most) return;
  Withdraw(kTerminateRequest);
  if (!termination_.compare_exchange_strong(reason, Termination::kNone)) Request(kTerminateRequest);
}

}  // namespace gangway
