#include "runtime/thread/thread_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/mutex.h"
#include "base/os/cores.h"
#include "base/os/process_fence.h"
#include "gc/heap.h"
#include "runtime/options/options.h"
#include "runtime/thread/scoped_access.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// A thread on another core reaches its next poll sooner than a sleeping stopper would wake.
// Yielding instead could give the core away for a whole time slice, with the world standing still.
constexpr int64_t kSpinBeforeSleeping = 30 * kMicrosecond;
// A concurrent collector's pause is over by then. A thread that slept through it might be woken
// on the collector's core, and wait there for much longer.
constexpr int64_t kSpinThroughPause = 150 * kMicrosecond;

// Tests the condition with the lock held, but never sleeps for the lock between tests.
template <typename Condition>
void SpinUnlockedUntil(Mutex& mutex, int64_t at_most_nanos, Condition condition)
    ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  mutex.Unlock();
  bool is_met = SpinUntil(at_most_nanos, [&]() ABSL_NO_THREAD_SAFETY_ANALYSIS {
    if (!mutex.TryLock()) return false;
    if (condition()) return true;
    mutex.Unlock();
    return false;
  });
  if (!is_met) mutex.Lock();
}

}  // namespace

JavaThread* ThreadList::Add(size_t stack_bytes, bool is_compiler) {
  if (IsSystemShort()) return nullptr;
  auto owned = std::make_unique<JavaThread>(vm_, ++last_id_);
  JavaThread& thread = *owned;
  thread.identity.is_compiler = is_compiler;
  if (!thread.stack().Reserve(stack_bytes != 0 ? stack_bytes : vm_.options().stack_bytes))
    return nullptr;
  {
    ScopedLock lock(mutex_);
    while (stopping_) resumed_.Wait(mutex_);
    if (closed_) return nullptr;
    // As a running thread, it holds off the next pause until the heap knows it.
    thread.running_ = true;
    thread.cpu.meters_host_calls = meters_host_calls_;
    if (threads_.empty() && !EnableProcessFence()) threads_fence_themselves_ = true;
    if (threads_fence_themselves_) thread.Request(JavaThread::kFenceRequest);
    if (is_standing_still_) thread.Request(JavaThread::kStandStillRequest);
    threads_.push_back(std::move(owned));
  }
  gc::Heap& heap = vm_.heap();
  heap.Attach(thread);
  // A collection needs a stack to run on, so this one was charged before there was memory for it.
  // That is made up for here.
  const MemoryAccount& account = vm_.memory();
  if (IsNearLimit(account)) thread.stack().Run([&] { ReclaimMemory(thread, 0); });
  const gc::RootId object_root = heap.roots().Add(gc::RootKind::kStrong);
  const gc::RootId monitor_root = heap.roots().Add(gc::RootKind::kStrong);
  WhileStable([&] {
    thread.identity.object_root = object_root;
    thread.waits.monitor_root = monitor_root;
  });
  if (vm_.options().heap.stress_interval != 0) thread.Request(JavaThread::kStressRequest);
  thread.BeginBlocking();
  if (thread.identity.object_root != 0 && thread.waits.monitor_root != 0 &&
      account.committed() <= account.limit())
    return &thread;
  Remove(thread);
  return nullptr;
}

void ThreadList::Remove(JavaThread& thread) {
  thread.EndBlocking();
  // Whoever visits the list reads these roots, so they are hidden before they are freed.
  std::array<gc::RootId, 2> roots{};
  WhileStable([&] {
    roots = {std::exchange(thread.identity.object_root, 0),
             std::exchange(thread.waits.monitor_root, 0)};
  });
  for (gc::RootId root : roots) {
    if (root != 0) vm_.heap().roots().Remove(root);
  }
  vm_.heap().Detach(thread);
  std::unique_ptr<JavaThread> owned;  // Unmaps its stack after the lock is released.
  ScopedLock lock(mutex_);
  auto place = std::ranges::find(threads_, &thread, &std::unique_ptr<JavaThread>::get);
  GW_ASSERT(place != threads_.end());
  owned = std::move(*place);
  threads_.erase(place);
  unanswered_.erase(&thread);
  stopped_.NotifyAll();
}

void ThreadList::ForEach(absl::FunctionRef<void(JavaThread&)> visit) {
  ScopedLock lock(mutex_);
  for (const auto& thread : threads_) visit(*thread);
}

void ThreadList::WhileStable(absl::FunctionRef<void()> action) {
  ScopedLock lock(mutex_);
  action();
}

void ThreadList::TerminateAll(Termination reason) {
  ScopedLock lock(mutex_);
  closed_ = true;
  for (const auto& thread : threads_) thread->Terminate(reason);
}

void ThreadList::WakeStrandedDaemons() {
  if (!has_stranded_daemon_.exchange(false)) return;
  ForEach([](JavaThread& thread) {
    if (thread.identity.rests_when_idle()) thread.Wake();
  });
}

void ThreadList::SetStandingStill(bool is_standing_still) {
  ScopedLock lock(mutex_);
  is_standing_still_ = is_standing_still;
  for (const auto& thread : threads_) {
    if (is_standing_still) {
      thread->Request(JavaThread::kStandStillRequest);
    } else {
      thread->Withdraw(JavaThread::kStandStillRequest);
      // One that is suspended is in another wait, and waking it would only cost an OS thread.
      if (!thread->wake_signal().is_suspended()) thread->Wake();
    }
  }
}

void ThreadList::MeterHostCalls() {
  ScopedLock lock(mutex_);
  meters_host_calls_ = true;
  for (const auto& thread : threads_) thread->cpu.meters_host_calls = true;
}

// The system may stop allowing the fence at any time, when a host installs a seccomp filter. A
// thread that changed its state just before it was told to fence itself is then given time.
void ThreadList::FenceOtherThreads() {
  if (!threads_fence_themselves_ && !FenceEveryThread()) {
    threads_fence_themselves_ = true;
    for (const auto& thread : threads_) thread->Request(JavaThread::kFenceRequest);
    AwaitEarlierStores();
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void ThreadList::StopTheWorld(JavaThread* self) {
  if (self != nullptr) self->AssertSafepointAllowed();
  ScopedLock lock(mutex_);
  bool waited = stopping_;
  AwaitResumeLocked(self);
  stopping_ = true;
  bool alone = true;
  uint32_t running = 0;
  for (const auto& thread : threads_) {
    if (thread.get() == self) continue;
    thread->Request(JavaThread::kSafepointRequest);
    alone = false;
    running += thread->is_running();
  }
  expects_brief_pause_ = self == nullptr && running < ProcessorCount();
  // After this, a thread either sees the request or is seen to be running.
  if (!alone) FenceOtherThreads();
  auto all_stopped = [&] {
    mutex_.AssertHeld();
    return std::ranges::none_of(
        threads_, [&](const auto& thread) { return thread.get() != self && thread->is_running(); });
  };
  if (!alone) SpinUnlockedUntil(mutex_, kSpinBeforeSleeping, all_stopped);
  while (!all_stopped()) stopped_.Wait(mutex_);
  lock.Unlock();
  if (waited && self != nullptr) self->OnResume();
}

void ThreadList::ResumeTheWorld(JavaThread* self) {
  {
    ScopedLock lock(mutex_);
    GW_ASSERT(stopping_);
    stopping_ = false;
    for (const auto& thread : threads_) thread->Withdraw(JavaThread::kSafepointRequest);
  }
  resumed_.NotifyAll();
  if (self != nullptr) self->OnResume();
}

uint64_t ThreadList::BeginHandshake(JavaThread& self) {
  ScopedLock lock(mutex_);
  ++last_handshake_;
  for (const auto& thread : threads_) {
    if (thread.get() != &self) unanswered_.try_emplace(thread.get(), last_handshake_);
  }
  return last_handshake_;
}

// A thread that sees kSafepointRequest takes the mutex, also when the world is not being stopped.
// So one that is not running after the fence keeps its frames as they are while they are read.
bool ThreadList::IsHandshakeOver(uint64_t number) {
  ScopedLock lock(mutex_);
  auto is_over = [&] {
    mutex_.AssertHeld();
    return std::ranges::none_of(unanswered_, [&](auto& entry) { return entry.second <= number; });
  };
  if (is_over()) return true;
  for (const auto& [thread, oldest] : unanswered_) thread->Request(JavaThread::kSafepointRequest);
  FenceOtherThreads();
  for (const auto& thread : threads_) {
    if (unanswered_.contains(thread.get()) && !thread->is_running()) TryToAnswerHandshakes(*thread);
  }
  if (!is_over()) SpinUnlockedUntil(mutex_, kSpinBeforeSleeping, is_over);
  return is_over();
}

bool ThreadList::TryToAnswerHandshakes(JavaThread& thread) {
  if (IsInScopedAccess(thread)) return false;
  unanswered_.erase(&thread);
  if (!stopping_) thread.Withdraw(JavaThread::kSafepointRequest);
  return true;
}

void ThreadList::NotifyStopped() {
  ScopedLock lock(mutex_);
  stopped_.NotifyAll();
}

void ThreadList::AwaitResume(JavaThread& thread) {
  ScopedLock lock(mutex_);
  AwaitResumeLocked(&thread);
  // Asking again makes the next call or loop poll.
  if (unanswered_.contains(&thread) && !TryToAnswerHandshakes(thread))
    thread.Request(JavaThread::kSafepointRequest);
}

void ThreadList::AwaitResumeLocked(JavaThread* thread) {
  if (!stopping_) return;
  if (thread != nullptr) {
    thread->running_ = false;
    stopped_.NotifyAll();
    if (expects_brief_pause_)
      SpinUnlockedUntil(mutex_, kSpinThroughPause, [this] {
        mutex_.AssertHeld();
        return !stopping_;
      });
  }
  while (stopping_) resumed_.Wait(mutex_);
  if (thread != nullptr) thread->running_ = true;
}

}  // namespace gangway
