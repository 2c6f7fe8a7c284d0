#include "runtime/service/service_thread.h"

#include <chrono>
#include <utility>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/os_thread_pool.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/observer.h"

namespace gangway {
namespace {

constexpr std::chrono::seconds kIdleTime{2};

}  // namespace

void ServiceThread::Stop() {
  ScopedLock lock(mutex_);
  stopped_ = true;
  changed_.NotifyAll();
}

// Making a thread runs Java, so the mutex is not held meanwhile. If two callers race, the loser
// ends the thread that it made. The caller counts as stopped.
bool ServiceThread::MakeJavaThread() {
  if (ScopedLock lock(mutex_); java_thread_ != nullptr) return true;
  JavaThread* thread = vm_.threads().Add();
  if (thread == nullptr) return false;
  bool made = false;
  thread->Enter([&] {
    made = vm_.library().CreateThreadObject(*thread, "Service Thread", /*daemon=*/true);
    thread->TakeException();
  });
  if (made) {
    if (ScopedLock lock(mutex_); java_thread_ == nullptr) {
      java_thread_ = thread;
      return true;
    }
    thread->Enter([&] { vm_.library().FinishThread(*thread); });
  }
  vm_.threads().Remove(*thread);
  return made;
}

EventQueue& ServiceThread::QueueOf(Source source) {
  return source == Source::kGc ? notifier_.queue() : deferred_;
}

ListenerId ServiceThread::AddListener(JavaThread& caller, Source source, Callback callback) {
  bool has_thread = false;
  {
    BlockingRegion blocking(caller);
    has_thread = MakeJavaThread();
  }
  if (!has_thread) {
    ThrowOutOfMemory(caller, "unable to create the service thread");
    return 0;
  }
  ScopedLock lock(mutex_);
  listeners_[++last_listener_] = {source, QueueOf(source).last_sequence() + 1,
                                  std::make_shared<Callback>(std::move(callback))};
  ++listener_counts_[static_cast<size_t>(source)];
  return last_listener_;
}

void ServiceThread::SetThreshold(ListenerId listener, const Threshold& threshold) {
  {
    ScopedLock lock(mutex_);
    if (!listeners_.contains(listener)) return;
    detector_.Set(listener, threshold);
  }
  UpdateLiveBytesLevel();
  Post(vm_.heap().Usage());
}

bool ServiceThread::RemoveListener(ListenerId listener) {
  ScopedLock lock(mutex_);
  auto removed = listeners_.extract(listener);  // Freed after the lock is released.
  if (removed.empty()) return false;
  --listener_counts_[static_cast<size_t>(removed.mapped().source)];
  detector_.Remove(listener);
  while (calling_ == listener && os_thread_ != pthread_self()) changed_.Wait(mutex_);
  lock.Unlock();
  UpdateLiveBytesLevel();
  return true;
}

void ServiceThread::UpdateLiveBytesLevel() {
  ScopedLock order(level_mutex_);
  ScopedLock lock(mutex_);
  size_t level = detector_.LiveBytesLevel();
  lock.Unlock();
  vm_.heap().SetLiveBytesLevel(level);
}

void ServiceThread::SetNearLimitHook(std::shared_ptr<NearLimitHook> hook) {
  ScopedLock lock(mutex_);
  near_limit_hook_.swap(hook);
}

std::shared_ptr<ServiceThread::NearLimitHook> ServiceThread::near_limit_hook() {
  ScopedLock lock(mutex_);
  return near_limit_hook_;
}

std::vector<CollectorTotals> ServiceThread::totals() {
  ScopedLock lock(mutex_);
  return notifier_.totals();
}

void ServiceThread::Post(const gc::Event& event) {
  ScopedLock lock(mutex_);
  notifier_.Record(event, Wants(Source::kGc));
  detector_.OnEvent(event);
  if (Wants(Source::kGc) || detector_.HasPending() || MayHaveUnloadEvents()) WakeLocked();
}

void ServiceThread::Post(const gc::HeapUsage& usage) {
  ScopedLock lock(mutex_);
  detector_.OnUsage(usage);
  if (detector_.HasPending()) WakeLocked();
}

void ServiceThread::Post(DeferredEvent event) {
  ScopedLock lock(mutex_);
  deferred_.Push(std::move(event));
  WakeLocked();
}

void ServiceThread::Post(Job job) {
  ScopedLock lock(mutex_);
  jobs_.push_back(std::move(job));
  WakeLocked();
}

// Dead classes are normally unloaded only when the next class is defined. If somebody listens for
// that, the service unloads them after the collection instead.
bool ServiceThread::MayHaveUnloadEvents() const {
  return Wants(Source::kDeferred) && vm_.weak_roots_cleared.load();
}

void ServiceThread::WakeLocked() {
  has_work_ = true;
  if (serving_) {
    changed_.NotifyAll();
  } else if (!stopped_) {
    // If the system has no thread to give, the next event tries again.
    serving_ = vm_.os_threads().Spawn([this] { Serve(); });
  }
}

void ServiceThread::Serve() {
  ScopedLock lock(mutex_);
  GW_ASSERT(serving_ && !os_thread_.has_value());
  os_thread_ = pthread_self();
  for (Deadline leave_at = DeadlineAfter(kIdleTime); !stopped_;) {
    if (std::exchange(has_work_, false)) {
      if (DeliverNext()) has_work_ = true;
      leave_at = DeadlineAfter(kIdleTime);
    } else if (!changed_.WaitUntil(mutex_, leave_at) && !has_work_) {
      break;
    }
  }
  os_thread_.reset();
  serving_ = false;
}

// Delivers at most one notification from each source, so that none can starve another. False if
// there was none.
bool ServiceThread::DeliverNext() {
  auto alarm = detector_.Pop();
  if (alarm) {
    mutex_.Unlock();
    UpdateLiveBytesLevel();
    const auto& event = std::get<MemoryEvent>(alarm->second.event);
    vm_.observer().OnLowMemory(vm_, event.bytes, event.raised ? "Low-memory alarm" : "All-clear");
    mutex_.Lock();
    Deliver(alarm->first, alarm->second);
  }
  if (MayHaveUnloadEvents()) {
    JavaThread& thread = *java_thread_;
    mutex_.Unlock();
    thread.Enter([&] { UnloadClasses(thread); });
    mutex_.Lock();
  }
  const bool worked = RunNextJob();
  const bool collected = Broadcast(Source::kGc);
  return Broadcast(Source::kDeferred) || collected || worked || alarm.has_value();
}

// If there is no memory for the Java thread, the jobs wait until the service is next woken.
bool ServiceThread::RunNextJob() {
  if (jobs_.empty()) return false;
  mutex_.Unlock();
  const bool has_thread = MakeJavaThread();
  mutex_.Lock();
  if (!has_thread) return false;
  JavaThread& thread = *java_thread_;
  const Job job = std::move(jobs_.front());
  jobs_.pop_front();
  mutex_.Unlock();
  thread.Enter([&] {
    job(thread);
    thread.TakeException();
  });
  mutex_.Lock();
  return true;
}

bool ServiceThread::Broadcast(Source source) {
  std::optional<Notification> notification = QueueOf(source).Pop();
  if (!notification) return false;
  for (auto next = listeners_.begin(); next != listeners_.end();) {
    ListenerId id = next->first;
    const Listener& listener = next->second;
    if (listener.source == source && notification->sequence >= listener.first_sequence) {
      Deliver(id, *notification);
    }
    next = listeners_.upper_bound(id);
  }
  return true;
}

void ServiceThread::Deliver(ListenerId listener, const Notification& notification) {
  auto found = listeners_.find(listener);
  if (found == listeners_.end() || stopped_) return;
  std::shared_ptr<Callback> callback = found->second.callback;
  JavaThread& thread = *java_thread_;
  GW_ASSERT(calling_ == 0 && os_thread_ == pthread_self());
  calling_ = listener;
  mutex_.Unlock();
  thread.Enter([&] {
    (*callback)(thread, notification);
    thread.TakeException();
  });
  callback.reset();
  mutex_.Lock();
  calling_ = 0;
  changed_.NotifyAll();
}

}  // namespace gangway
