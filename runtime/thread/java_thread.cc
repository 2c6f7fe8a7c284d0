// How a thread enters and leaves the running state, and what it does at a poll.
#include "runtime/thread/java_thread.h"

#include <utility>

#include "gc/heap.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/thread/stop/stop.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {

JavaThread::JavaThread(Vm& vm, uint32_t id)
    : cpu(vm.cpu()),
      metaspace_base_(vm.metaspace().base()),
      root_slots_(vm.heap().roots().slot(0)),
      vm_(vm),
      id_(id),
      random_state_(id * 0x9e3779b1U | 1),
      stack_(*this, vm.memory()) {}

JavaThread::~JavaThread() = default;

void JavaThread::Enter(absl::FunctionRef<void()> job) {
  stack_.Run([&] {
    EndBlocking();
    cpu.clock.Start();
    job();
    cpu.clock.Stop();
    BeginBlocking();
  });
}

void JavaThread::AcknowledgeSafepoint() {
  std::atomic_thread_fence(std::memory_order_seq_cst);  // For kFenceRequest.
  if (IsRequested(kSafepointRequest)) vm_.threads().NotifyStopped();
}

void JavaThread::WaitAtSafepoint() {
  std::atomic_thread_fence(std::memory_order_seq_cst);  // For kFenceRequest.
  if (IsRequested(kSafepointRequest)) vm_.threads().AwaitResume(*this);
}

bool JavaThread::ServePoll() { return ServePoll({}); }

bool JavaThread::ServePoll(const PollSite& site) {
  if (IsRequested(kStressRequest)) StressSafepoint();
  return ServeRequests(site);
}

bool JavaThread::ServeRequests(const PollSite& site) {
  if (IsRequested(kSafepointRequest)) {
    WaitAtSafepoint();
    OnResume();
  }
  if (IsRequested(kYieldRequest)) host.task->EndSliceAt(site);
  return !MustUnwindAt(site) || ThrowTermination(*this);
}

bool JavaThread::HandleLimit(const Slot* needed, const Method* callee) {
  AssertSafepointAllowed();
  if (std::exchange(wants_reclaim_, false)) ReclaimMemory(*this, 0);
  const ptrdiff_t beyond = needed - stack_.java_limit();
  if (beyond >= 0 && !EnsureMemory(*this, beyond * sizeof(Slot))) return ThrowStackOverflow(*this);
  if (!stack_.GrowJavaStack(needed)) return ThrowStackOverflow(*this);
  // A requester sets its bit and then trips the word. Restoring the word and then reading the bits
  // therefore sees the request now, or leaves the word tripped for the next poll.
  limit_.store(reinterpret_cast<uintptr_t>(stack_.java_limit()));
  const uint32_t requests = requests_.load();
  if ((requests & kStressRequest) != 0) StressEnginePoll();
  if ((requests & (kPolledRequests | kStandStillRequest)) == 0) return true;
  if ((requests & kStandStillRequest) != 0) StandStill();
  const bool goes_on =
      ServeRequests({callee != nullptr ? PollSite::kCall : PollSite::kBackEdge, callee});
  if (IsAnyRequested(kTerminateRequest | kYieldRequest | kStandStillRequest))
    limit_.store(0, std::memory_order_relaxed);
  return goes_on;
}

void JavaThread::CheckSafepointAllowed() const {
  GW_CHECK(is_running() && "only a running thread reaches a safepoint");
  if (no_safepoint_scopes_.get() != 0) Crash("a safepoint is possible inside a NoSafepointScope");
  held_locks::CheckNoneAtSafepoint();
}

// While an array is held for the host, nothing may move.
void JavaThread::StressSafepoint() {
  if (critical_depth != 0) return;
  heap->CountForStress(*this);
  SampleEnginePolls();
}

// Calls and loops are so many that counting them all would make the interval mean something else
// for each program. So a few are chosen at random, unless every safepoint is to collect.
void JavaThread::SampleEnginePolls() {
  constexpr uint32_t kOneIn = 8;
  constexpr uint32_t kFurthestPoll = 16;
  if (vm_.options().heap.stress_interval == 1) {
    polls_until_stress_ = 1;
  } else if (polls_until_stress_ == 0 && NextRandom() % kOneIn == 0) {
    polls_until_stress_ = static_cast<uint8_t>(1 + NextRandom() % kFurthestPoll);
  }
  if (polls_until_stress_ != 0) limit_.store(0);
}

void JavaThread::StressEnginePoll() {
  if (polls_until_stress_ == 0) return;
  if (--polls_until_stress_ == 0) return StressSafepoint();
  limit_.store(0);
}

}  // namespace gangway
