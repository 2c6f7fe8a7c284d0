#include "runtime/service/service_thread.h"

#include <chrono>
#include <utility>

#include "gc/heap.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/link/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

constexpr std::chrono::seconds kIdleTime{2};

}  // namespace

void ServiceThread::Stop() {
  Lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

bool ServiceThread::MakeJavaThread(JavaThread& caller) {
  if (Lock lock(mutex_); java_thread_ != nullptr) return true;
  BlockingRegion blocking(caller);
  JavaThread* thread = vm_.threads().Add();
  if (thread == nullptr) return false;
  bool made = false;
  thread->Enter([&] {
    made = CreateThreadObject(*thread, "Service Thread", /*daemon=*/true);
    thread->TakeException();
  });
  if (made) {
    if (Lock lock(mutex_); java_thread_ == nullptr) {
      java_thread_ = thread;
      return true;
    }
    thread->Enter([&] { FinishThread(*thread); });
  }
  vm_.threads().Remove(*thread);
  return made;
}

EventQueue& ServiceThread::QueueOf(Source source) {
  return source == Source::kGc ? notifier_.queue() : deferred_;
}

ListenerId ServiceThread::AddListener(JavaThread& caller, Source source, Callback callback) {
  if (!MakeJavaThread(caller)) {
    ThrowOutOfMemory(caller, "unable to create the service thread");
    return 0;
  }
  Lock lock(mutex_);
  listeners_[++last_listener_] = {source, QueueOf(source).last_sequence() + 1,
                                  std::make_shared<Callback>(std::move(callback))};
  ++listener_counts_[static_cast<size_t>(source)];
  return last_listener_;
}

void ServiceThread::SetThreshold(ListenerId listener, const Threshold& threshold) {
  {
    Lock lock(mutex_);
    if (!listeners_.contains(listener)) return;
    detector_.Set(listener, threshold);
  }
  UpdateLiveBytesLevel();
  Post(vm_.heap().Usage());
}

bool ServiceThread::RemoveListener(ListenerId listener) {
  Lock lock(mutex_);
  auto removed = listeners_.extract(listener);  // Freed after the lock is released.
  if (removed.empty()) return false;
  --listener_counts_[static_cast<size_t>(removed.mapped().source)];
  detector_.Remove(listener);
  changed_.wait(lock, [&] { return calling_ != listener || os_thread_ == pthread_self(); });
  lock.unlock();
  UpdateLiveBytesLevel();
  return true;
}

void ServiceThread::UpdateLiveBytesLevel() {
  Lock order(level_mutex_);
  Lock lock(mutex_);
  size_t level = detector_.LiveBytesLevel();
  lock.unlock();
  vm_.heap().SetLiveBytesLevel(level);
}

void ServiceThread::SetNearLimitHook(std::shared_ptr<NearLimitHook> hook) {
  Lock lock(mutex_);
  near_limit_hook_.swap(hook);
}

std::shared_ptr<ServiceThread::NearLimitHook> ServiceThread::near_limit_hook() {
  Lock lock(mutex_);
  return near_limit_hook_;
}

std::vector<CollectorTotals> ServiceThread::totals() {
  Lock lock(mutex_);
  return notifier_.totals();
}

void ServiceThread::Post(const gc::Event& event) {
  Lock lock(mutex_);
  notifier_.Record(event, Wants(Source::kGc));
  detector_.OnEvent(event);
  if (Wants(Source::kGc) || detector_.HasPending() || MayHaveUnloadEvents()) WakeLocked();
}

void ServiceThread::Post(const gc::HeapUsage& usage) {
  Lock lock(mutex_);
  detector_.OnUsage(usage);
  if (detector_.HasPending()) WakeLocked();
}

void ServiceThread::Post(DeferredEvent event) {
  Lock lock(mutex_);
  deferred_.Push(std::move(event));
  WakeLocked();
}

// Otherwise dead classes are found only when the next one is defined.
bool ServiceThread::MayHaveUnloadEvents() const {
  return Wants(Source::kDeferred) && vm_.weak_roots_cleared.load();
}

void ServiceThread::WakeLocked() {
  has_work_ = true;
  if (serving_) {
    changed_.notify_all();
  } else if (!stopped_) {
    // If the system has no thread to give, the next event tries again.
    serving_ = vm_.starter().Spawn([this] { Serve(); });
  }
}

void ServiceThread::Serve() {
  Lock lock(mutex_);
  os_thread_ = pthread_self();
  while (changed_.wait_for(lock, kIdleTime, [&] { return has_work_ || stopped_; }) && !stopped_) {
    has_work_ = false;
    if (DeliverNext(lock)) has_work_ = true;
  }
  os_thread_.reset();
  serving_ = false;
}

// One notification from each source, so that none can starve another.
bool ServiceThread::DeliverNext(Lock& lock) {
  auto alarm = detector_.Pop();
  if (alarm) {
    lock.unlock();
    UpdateLiveBytesLevel();
    if (auto* diagnostics = vm_.FindPart<Diagnostics>()) {
      const auto& event = std::get<MemoryEvent>(alarm->second.event);
      diagnostics->RecordLowMemory(event.bytes, event.raised ? "Low-memory alarm" : "All-clear");
    }
    lock.lock();
    Deliver(lock, alarm->first, alarm->second);
  }
  if (MayHaveUnloadEvents()) {
    lock.unlock();
    java_thread_->Enter([&] { UnloadClasses(*java_thread_); });
    lock.lock();
  }
  bool collected = Broadcast(lock, Source::kGc);
  return Broadcast(lock, Source::kDeferred) || collected || alarm.has_value();
}

bool ServiceThread::Broadcast(Lock& lock, Source source) {
  std::optional<Notification> notification = QueueOf(source).Pop();
  if (!notification) return false;
  for (auto next = listeners_.begin(); next != listeners_.end();) {
    ListenerId id = next->first;
    const Listener& listener = next->second;
    if (listener.source == source && notification->sequence >= listener.first_sequence) {
      Deliver(lock, id, *notification);
    }
    next = listeners_.upper_bound(id);
  }
  return true;
}

void ServiceThread::Deliver(Lock& lock, ListenerId listener, const Notification& notification) {
  auto found = listeners_.find(listener);
  if (found == listeners_.end() || stopped_) return;
  std::shared_ptr<Callback> callback = found->second.callback;
  JavaThread& thread = *java_thread_;
  calling_ = listener;
  lock.unlock();
  thread.Enter([&] {
    (*callback)(thread, notification);
    thread.TakeException();
  });
  callback.reset();
  lock.lock();
  calling_ = 0;
  changed_.notify_all();
}

}  // namespace gangway
