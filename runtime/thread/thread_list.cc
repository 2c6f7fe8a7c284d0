#include "runtime/thread/thread_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "gc/heap.h"
#include "gc/workgang/cores.h"
#include "gc/workgang/process_fence.h"
#include "runtime/options.h"
#include "runtime/room.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// A thread on another core reaches its next poll sooner than a sleeping stopper would wake.
// Yielding instead could give the core away for a whole time slice, with the world standing still.
constexpr int64_t kSpinBeforeSleeping = 30 * gc::kMicrosecond;
// A concurrent collector's pause is over by then. A thread that slept through it might be woken
// on the collector's core, and wait there for much longer.
constexpr int64_t kSpinThroughPause = 150 * gc::kMicrosecond;

// Tests the condition with the lock held, but never sleeps for the lock between tests.
template <typename Condition>
void SpinUntil(std::unique_lock<std::mutex>& lock, int64_t at_most_nanos, Condition condition) {
  lock.unlock();
  bool is_met = gc::SpinUntil(at_most_nanos, [&] {
    if (!lock.try_lock()) return false;
    if (condition()) return true;
    lock.unlock();
    return false;
  });
  if (!is_met) lock.lock();
}

}  // namespace

JavaThread* ThreadList::Add(size_t stack_bytes) {
  if (gc::IsSystemShort()) return nullptr;
  auto owned = std::make_unique<JavaThread>(vm_, ++last_id_);
  JavaThread& thread = *owned;
  if (!thread.stack().Reserve(stack_bytes != 0 ? stack_bytes : vm_.options().stack_bytes))
    return nullptr;
  {
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, [this] { return !stopping_; });
    if (closed_) return nullptr;
    // As a running thread, it holds off the next pause until the heap knows it.
    thread.running_ = true;
    thread.meters_host_calls = meters_host_calls_;
    if (threads_.empty() && !gc::EnableProcessFence()) threads_fence_themselves_ = true;
    if (threads_fence_themselves_) thread.Request(JavaThread::kFenceRequest);
    threads_.push_back(std::move(owned));
  }
  gc::Heap& heap = vm_.heap();
  heap.Attach(thread);
  // It takes a stack to collect on, so the stack comes before the room for it.
  const gc::MemoryAccount& account = vm_.memory();
  if (IsNearLimit(account)) thread.stack().Run([&] { MakeRoom(thread, 0); });
  const gc::RootId object_root = heap.roots().Add(gc::RootKind::kStrong);
  const gc::RootId monitor_root = heap.roots().Add(gc::RootKind::kStrong);
  WhileStable([&] {
    thread.object_root = object_root;
    thread.monitor_root = monitor_root;
  });
  thread.BeginBlocking();
  if (thread.object_root != 0 && thread.monitor_root != 0 && account.committed() <= account.limit())
    return &thread;
  Remove(thread);
  return nullptr;
}

void ThreadList::Remove(JavaThread& thread) {
  thread.EndBlocking();
  // Whoever visits the list reads these roots, so they are hidden before they are freed.
  std::array<gc::RootId, 2> roots{};
  WhileStable([&] {
    roots = {std::exchange(thread.object_root, 0), std::exchange(thread.monitor_root, 0)};
  });
  for (gc::RootId root : roots) {
    if (root != 0) vm_.heap().roots().Remove(root);
  }
  vm_.heap().Detach(thread);
  std::unique_ptr<JavaThread> owned;  // Unmaps its stack after the lock is released.
  std::lock_guard lock(mutex_);
  auto place = std::ranges::find(threads_, &thread, &std::unique_ptr<JavaThread>::get);
  owned = std::move(*place);
  threads_.erase(place);
  stopped_.notify_all();
}

void ThreadList::ForEach(absl::FunctionRef<void(JavaThread&)> visit) {
  std::lock_guard lock(mutex_);
  for (const auto& thread : threads_) visit(*thread);
}

void ThreadList::WhileStable(absl::FunctionRef<void()> action) {
  std::lock_guard lock(mutex_);
  action();
}

void ThreadList::TerminateAll(Termination reason) {
  std::lock_guard lock(mutex_);
  closed_ = true;
  for (const auto& thread : threads_) thread->Terminate(reason);
}

void ThreadList::MeterHostCalls() {
  std::lock_guard lock(mutex_);
  meters_host_calls_ = true;
  for (const auto& thread : threads_) thread->meters_host_calls = true;
}

// The system may stop allowing the fence at any time, when a host installs a seccomp filter. A
// thread that changed its state just before it was told to fence itself is then given time.
void ThreadList::FenceOtherThreads() {
  if (!threads_fence_themselves_ && !gc::FenceEveryThread()) {
    threads_fence_themselves_ = true;
    for (const auto& thread : threads_) thread->Request(JavaThread::kFenceRequest);
    gc::AwaitEarlierStores();
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
}

void ThreadList::StopTheWorld(JavaThread* self) {
  std::unique_lock lock(mutex_);
  bool waited = stopping_;
  AwaitResume(self, lock);
  stopping_ = true;
  bool alone = true;
  uint32_t running = 0;
  for (const auto& thread : threads_) {
    if (thread.get() == self) continue;
    thread->Request(JavaThread::kStopRequest);
    alone = false;
    running += thread->is_running();
  }
  expects_brief_pause_ = self == nullptr && running < gc::ProcessorCount();
  // After this, a thread either sees the request or is seen to be running.
  if (!alone) FenceOtherThreads();
  auto all_stopped = [&] {
    return std::ranges::none_of(
        threads_, [&](const auto& thread) { return thread.get() != self && thread->is_running(); });
  };
  if (!alone) SpinUntil(lock, kSpinBeforeSleeping, all_stopped);
  stopped_.wait(lock, all_stopped);
  lock.unlock();
  if (waited && self != nullptr) self->OnResume();
}

void ThreadList::ResumeTheWorld(JavaThread* self) {
  {
    std::lock_guard lock(mutex_);
    stopping_ = false;
    for (const auto& thread : threads_) thread->Withdraw(JavaThread::kStopRequest);
  }
  resumed_.notify_all();
  if (self != nullptr) self->OnResume();
}

void ThreadList::NotifyStopped() {
  std::lock_guard lock(mutex_);
  stopped_.notify_all();
}

void ThreadList::AwaitResume(JavaThread& thread) {
  std::unique_lock lock(mutex_);
  AwaitResume(&thread, lock);
}

void ThreadList::AwaitResume(JavaThread* thread, std::unique_lock<std::mutex>& lock) {
  if (!stopping_) return;
  if (thread != nullptr) {
    thread->running_ = false;
    stopped_.notify_all();
    if (expects_brief_pause_) SpinUntil(lock, kSpinThroughPause, [this] { return !stopping_; });
  }
  resumed_.wait(lock, [this] { return !stopping_; });
  if (thread != nullptr) thread->running_ = true;
}

}  // namespace gangway
