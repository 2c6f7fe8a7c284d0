// The natives of MemoryMXBean and MemoryPoolMXBean: usage, peaks and thresholds. A pool is known by
// its index in PoolsNow.
#include <algorithm>
#include <array>
#include <atomic>

#include "base/mutex.h"
#include "gc/heap.h"
#include "runtime/jdk/natives/management/memory_beans.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/service/service_thread.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

struct Pools : VmPart {
  static constexpr PartId kId = PartId::kPoolBeans;
  explicit Pools(Vm& /*vm*/) {}

  void AddTo(Capture& capture) override;

  void RaisePeak(size_t pool, const gc::PoolUsage& usage) {
    ScopedLock lock(mutex);
    if (usage.used >= peaks.at(pool).used) peaks.at(pool) = usage;
  }

  Mutex mutex{LockRank::kPoolBeans};
  std::array<gc::PoolUsage, gc::kMaxPools + 1> peaks ABSL_GUARDED_BY(mutex);
  // The listener behind each threshold, by pool and by whether the threshold is for after a
  // collection. `mutex` does not guard these: the library holds the monitor of the pool's bean
  // whenever it sets a threshold.
  std::array<std::array<ListenerId, 2>, gc::kMaxPools> sensors{};
  std::array<std::array<size_t, 2>, gc::kMaxPools> levels{};
  std::atomic<bool> tracks_peaks{false};
};

void RaisePeaks(JavaThread& thread, const Notification& notification) {
  const gc::HeapUsage& before = std::get<gc::Event>(notification.event).before;
  for (size_t i = 0; i < before.pool_count; ++i)
    thread.vm().Part<Pools>().RaisePeak(i, before.pools.at(i));
}

// Usage peaks just before a collection, so a listener samples it then. Nothing listens until the
// guest first asks for a peak.
void TrackPeaks(JavaThread& thread) {
  auto& state = thread.vm().Part<Pools>();
  if (state.tracks_peaks.exchange(true)) return;
  state.tracks_peaks = thread.vm().Part<ServiceThread>().AddListener(
                           thread, ServiceThread::Source::kGc, RaisePeaks) != 0;
}

size_t IndexOfPool(JavaThread& thread, Handle pool) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  std::string name = ToUtf8(thread, GetField(thread, *pool, jdk::kMemoryPoolImplName));
  const auto found =
      std::ranges::find_if(pools, [&](const gc::PoolUsage& usage) { return usage.name == name; });
  GW_ASSERT(found != pools.end());
  return found - pools.begin();
}

Object* NewPools(JavaThread& thread) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  return NewArrayFrom(thread, RequireClass(thread, jdk::kMemoryPoolMxBean), pools.size(),
                      [&](size_t i) {
                        bool in_heap = i + 1 < pools.size();
                        // Only the last pool of the heap supports a usage threshold. That is so on
                        // HotSpot, and programs rely on it to tell the old generation from the
                        // young.
                        int64_t usage_threshold = i + 2 == pools.size() ? 0 : -1;
                        Local name(thread, NewString(thread, pools[i].name));
                        return name ? Construct(thread, jdk::kNewMemoryPoolImplNamed, name, in_heap,
                                                usage_threshold, int64_t{in_heap ? 0 : -1})
                                    : nullptr;
                      });
}

Object* CollectorsOfPool(JavaThread& thread, Handle pool) {
  if (GetField(thread, *pool, jdk::kMemoryPoolImplIsHeap)) return CollectorBeans(thread);
  return NewArrayFrom(thread, RequireClass(thread, jdk::kMemoryManagerMxBean), 0,
                      [](size_t) { return nullptr; });
}

Object* TotalUsage(JavaThread& thread, Handle /*self*/, bool heap) {
  if (!heap) return NewUsage(thread, PoolsNow(thread).back());
  gc::HeapUsage usage = thread.vm().heap().Usage();
  return NewUsage(thread, {"", usage.used, usage.committed, usage.max});
}

Object* PoolUsage(JavaThread& thread, Handle pool) {
  size_t index = IndexOfPool(thread, pool);
  gc::PoolUsage usage = PoolsNow(thread)[index];
  thread.vm().Part<Pools>().RaisePeak(index, usage);
  return NewUsage(thread, usage);
}

Object* PeakUsage(JavaThread& thread, Handle pool) {
  TrackPeaks(thread);
  if (thread.has_exception() || PoolUsage(thread, pool) == nullptr) return nullptr;
  size_t index = IndexOfPool(thread, pool);
  auto& state = thread.vm().Part<Pools>();
  ScopedLock lock(state.mutex);
  gc::PoolUsage peak = state.peaks.at(index);
  lock.Unlock();
  return NewUsage(thread, peak);
}

void ResetPeak(JavaThread& thread, Handle pool) {
  TrackPeaks(thread);
  size_t index = IndexOfPool(thread, pool);
  auto& state = thread.vm().Part<Pools>();
  ScopedLock lock(state.mutex);
  state.peaks.at(index) = {};
}

Object* UsageAfterCollection(JavaThread& thread, Handle pool) {
  if (!GetField(thread, *pool, jdk::kMemoryPoolImplIsHeap)) return nullptr;
  size_t index = IndexOfPool(thread, pool);
  gc::Event latest;
  for (const CollectorTotals& totals : thread.vm().Part<ServiceThread>().totals()) {
    const gc::Event& event = totals.last;
    if ((event.covered_pools >> index & 1) != 0 && event.start_nanos >= latest.start_nanos)
      latest = event;
  }
  return NewUsage(thread, latest.after.pools.at(index));
}

// Tells the library's Sensor that its threshold has been crossed, in either direction.
void DriveSensor(JavaThread& thread, size_t pool, jdk::FieldBinding<Object*> field,
                 const MemoryEvent& event) {
  Object* pools = PoolBeans(thread);
  if (pools == nullptr) return;
  Local sensor(thread, GetField(thread, GetElement(thread, pools, pool), field));
  if (!event.raised) {
    Call(thread, jdk::kSensorClear, sensor);
    return;
  }
  Local usage(thread, NewUsage(thread, event.usage.pools.at(pool)));
  if (usage) Call(thread, jdk::kSensorTrigger, sensor, int32_t{1}, usage);
}

template <bool kAfterCollection>
void WatchPool(JavaThread& thread, size_t index, size_t level) {
  auto& service = thread.vm().Part<ServiceThread>();
  ListenerId& listener = thread.vm().Part<Pools>().sensors.at(index)[kAfterCollection ? 1 : 0];
  if (listener == 0) {
    listener =
        service.AddListener(thread, ServiceThread::Source::kLowMemory,
                            [index](JavaThread& server, const Notification& notification) {
                              DriveSensor(server, index,
                                          kAfterCollection ? jdk::kMemoryPoolImplCollectionSensor
                                                           : jdk::kMemoryPoolImplUsageSensor,
                                          std::get<MemoryEvent>(notification.event));
                            });
    if (listener == 0) return;
  }
  thread.vm().Part<Pools>().levels.at(index)[kAfterCollection ? 1 : 0] = level;
  service.SetThreshold(
      listener, {kAfterCollection ? Threshold::Kind::kAfterCollection : Threshold::Kind::kUsage,
                 static_cast<int>(index), level, level});
}

template <bool kAfterCollection>
void SetThreshold(JavaThread& thread, Handle pool, int64_t /*current*/, int64_t bytes) {
  WatchPool<kAfterCollection>(thread, IndexOfPool(thread, pool), static_cast<size_t>(bytes));
}

void Pools::AddTo(Capture& capture) {
  capture.starting_steps.emplace_back([saved = levels](JavaThread& tenant) {
    for (size_t pool = 0; pool < saved.size() && !tenant.has_exception(); ++pool) {
      const auto [usage, after_collection] = saved.at(pool);
      if (usage != 0) WatchPool<false>(tenant, pool, usage);
      if (after_collection != 0 && !tenant.has_exception())
        WatchPool<true>(tenant, pool, after_collection);
    }
    return !tenant.has_exception();
  });
}

}  // namespace

NativeTable PoolManagementNatives() {
  constexpr std::string_view kGivesUsage = "()Ljava/lang/management/MemoryUsage;";
  static constexpr NativeEntry kEntries[] = {
      Native<NewPools>(jdk::kMemoryImpl, "getMemoryPools0", kGivesPools),
      Native<TotalUsage>(jdk::kMemoryImpl, "getMemoryUsage0",
                         "(Z)Ljava/lang/management/MemoryUsage;"),
      Native<PoolUsage>(jdk::kMemoryPoolImpl, "getUsage0", kGivesUsage),
      Native<PeakUsage>(jdk::kMemoryPoolImpl, "getPeakUsage0", kGivesUsage),
      Native<UsageAfterCollection>(jdk::kMemoryPoolImpl, "getCollectionUsage0", kGivesUsage),
      Native<ResetPeak>(jdk::kMemoryPoolImpl, "resetPeakUsage0", "()V"),
      Native<CollectorsOfPool>(jdk::kMemoryPoolImpl, "getMemoryManagers0", kGivesManagers),
      Native<SetThreshold<false>>(jdk::kMemoryPoolImpl, "setUsageThreshold0", "(JJ)V"),
      Native<SetThreshold<true>>(jdk::kMemoryPoolImpl, "setCollectionThreshold0", "(JJ)V"),
      // A sensor is read from its pool when it is needed.
      NoOp(jdk::kMemoryPoolImpl, "setPoolUsageSensor", "(Lsun/management/Sensor;)V"),
      NoOp(jdk::kMemoryPoolImpl, "setPoolCollectionSensor", "(Lsun/management/Sensor;)V"),
  };
  return kEntries;
}

}  // namespace gangway
