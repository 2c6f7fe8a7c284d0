// Delivers a VM's notifications from three sources: the LowMemoryDetector, the
// GCNotifier and deferred events. Its Java thread is made with the first listener
// and stays, so that a full heap loses nothing; its OS thread comes and goes.
#ifndef GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_
#define GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_

#include <atomic>
#include <cstddef>
#include <functional>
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
  // Gets the bytes asked for, and says whether to try again.
  using NearLimitHook = std::function<bool(JavaThread&, size_t)>;

  explicit ServiceThread(Vm& vm) : vm_(vm) {}
  void Stop() override;

  // Zero, with an exception pending, when out of memory. A kLowMemory listener
  // hears nothing until it has a threshold.
  ListenerId AddListener(JavaThread& caller, Source source, Callback callback);
  void SetThreshold(ListenerId listener, const Threshold& threshold);
  // Waits for the listener's running call, unless that is the caller, who is not
  // running in the VM. False if there is no such listener.
  bool RemoveListener(ListenerId listener);

  // Null removes it. A call that is under way keeps the old one alive.
  void SetNearLimitHook(std::shared_ptr<NearLimitHook> hook);
  std::shared_ptr<NearLimitHook> near_limit_hook();

  // Since the VM was created, whether or not anybody listened.
  std::vector<CollectorTotals> totals();

  // For any thread, even in a pause.
  void Post(const gc::Event& event);
  void Post(const gc::HeapUsage& usage);
  void Post(DeferredEvent event);
  bool Wants(Source source) const { return listener_counts_[static_cast<size_t>(source)] > 0; }

 private:
  struct Listener {
    Source source;
    uint64_t first_sequence;  // What was queued before it came is not for it.
    std::shared_ptr<Callback> callback;
  };

  bool MakeJavaThread(JavaThread& caller);
  EventQueue& QueueOf(Source source);
  void UpdateLiveBytesLevel();
  bool MayHaveUnloadEvents() const;
  void WakeLocked();
  void Serve();
  bool DeliverNext() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Broadcast(Source source) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Deliver(ListenerId listener, const Notification& notification)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Vm& vm_;
  Mutex mutex_{LockRank::kService};
  Mutex level_mutex_{LockRank::kLiveBytesLevel};  // Orders the calls of Heap::SetLiveBytesLevel.
  CondVar changed_;
  LowMemoryDetector detector_;
  GCNotifier notifier_;
  EventQueue deferred_{4096};
  std::map<ListenerId, Listener> listeners_;
  std::array<std::atomic<int>, 3> listener_counts_{};
  std::shared_ptr<NearLimitHook> near_limit_hook_;
  ListenerId last_listener_ = 0;
  ListenerId calling_ = 0;
  JavaThread* java_thread_ = nullptr;
  std::optional<pthread_t> os_thread_;
  bool serving_ = false;
  bool has_work_ = false;
  bool stopped_ = false;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_SERVICE_THREAD_H_
