// Delivers a VM's notifications to its listeners: low-memory alarms, GC events and deferred events.
// These arise in pauses and under locks, where no listener could run. So they are only posted
// there, and a thread of the service's own calls the listeners, one at a time.
//
// It also runs jobs for threads that have no time for them.
//
// Its Java thread is made with the first listener or job and then stays, so that delivering needs
// no allocation when the heap is full. The OS thread that runs it starts when there is work, and
// ends after an idle spell.
#ifndef GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_
#define GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "base/mutex.h"
#include "runtime/service/event_queue.h"
#include "runtime/service/gc_notifier.h"
#include "runtime/service/low_memory_detector.h"
#include "runtime/service/notification.h"
#include "runtime/vm/vm.h"

namespace gangway {

class ServiceThread : public VmPart {
 public:
  static constexpr PartId kId = PartId::kService;

  enum class Source : uint8_t { kLowMemory, kGc, kDeferred };
  // Runs on the service's Java thread, with no lock held. It may call Java; an
  // exception that it leaves is dropped.
  using Callback = std::function<void(JavaThread&, const Notification&)>;
  using Job = std::function<void(JavaThread&)>;
  // Gets the size of an allocation that is about to fail, and says whether to try it again.
  using NearLimitHook = std::function<bool(JavaThread&, size_t)>;

  explicit ServiceThread(Vm& vm) : vm_(vm) {}
  void Stop() override;

  // Zero, with an exception pending, when out of memory. A kLowMemory listener
  // hears nothing until it has a threshold.
  ListenerId AddListener(JavaThread& caller, Source source, Callback callback);
  void SetThreshold(ListenerId listener, const Threshold& threshold);
  // If the listener is being called, waits for that to end, unless the caller is that very call.
  // The caller counts as stopped. False if there is no such listener.
  bool RemoveListener(ListenerId listener);

  // Null removes it. A call that is under way keeps the old one alive.
  void SetNearLimitHook(std::shared_ptr<NearLimitHook> hook);
  std::shared_ptr<NearLimitHook> near_limit_hook();

  // They cover every event since the VM was created, whether or not anybody listened.
  std::vector<CollectorTotals> totals();

  // Any thread may call these, even in a pause.
  void Post(const gc::Event& event);
  void Post(const gc::HeapUsage& usage);
  void Post(DeferredEvent event);
  // The job runs once, as a Callback does, unless the VM is freed first.
  void Post(Job job);
  bool Wants(Source source) const { return listener_counts_[static_cast<size_t>(source)] > 0; }

 private:
  struct Listener {
    Source source;
    // Events that were queued before it was added are not for it.
    uint64_t first_sequence;
    std::shared_ptr<Callback> callback;
  };

  bool MakeJavaThread() ABSL_LOCKS_EXCLUDED(mutex_);
  EventQueue& QueueOf(Source source) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void UpdateLiveBytesLevel() ABSL_LOCKS_EXCLUDED(mutex_);
  bool MayHaveUnloadEvents() const;
  void WakeLocked() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Serve();
  // These four release the mutex while they call out.
  bool DeliverNext() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool RunNextJob() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Broadcast(Source source) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Deliver(ListenerId listener, const Notification& notification)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Vm& vm_;
  Mutex mutex_{LockRank::kService};
  // Held from computing the level to giving it to the heap, so that an older level cannot overwrite
  // a newer.
  Mutex level_mutex_{LockRank::kLiveBytesLevel};
  CondVar changed_;
  LowMemoryDetector detector_ ABSL_GUARDED_BY(mutex_);
  GCNotifier notifier_ ABSL_GUARDED_BY(mutex_);
  EventQueue deferred_ ABSL_GUARDED_BY(mutex_){4096};
  std::list<Job> jobs_ ABSL_GUARDED_BY(mutex_);
  std::map<ListenerId, Listener> listeners_ ABSL_GUARDED_BY(mutex_);
  std::array<std::atomic<int>, 3> listener_counts_{};
  std::shared_ptr<NearLimitHook> near_limit_hook_ ABSL_GUARDED_BY(mutex_);
  ListenerId last_listener_ ABSL_GUARDED_BY(mutex_) = 0;
  // The listener that is being called, or 0.
  ListenerId calling_ ABSL_GUARDED_BY(mutex_) = 0;
  JavaThread* java_thread_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::optional<pthread_t> os_thread_ ABSL_GUARDED_BY(mutex_);
  // An OS thread is serving, or has been started to.
  bool serving_ ABSL_GUARDED_BY(mutex_) = false;
  bool has_work_ ABSL_GUARDED_BY(mutex_) = false;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_
