// The memory pools and collectors of java.lang.management. The library keeps the beans, in the
// order given here; notifications come through the ServiceThread, as they do for the host.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gc/heap.h"
#include "runtime/calls.h"
#include "runtime/link/class_loading.h"
#include "runtime/natives/lang/clock.h"
#include "runtime/natives/native.h"
#include "runtime/natives/results.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/service/service_thread.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kMemory = "sun/management/MemoryImpl";
constexpr std::string_view kPool = "sun/management/MemoryPoolImpl";
constexpr std::string_view kCollector = "sun/management/GarbageCollectorImpl";
constexpr std::string_view kExtendedCollector =
    "com/sun/management/internal/GarbageCollectorExtImpl";
constexpr std::string_view kUsage = "java/lang/management/MemoryUsage";
constexpr int64_t kNanosPerMilli = 1'000'000;

std::span<const std::string_view> CollectorNames(gc::Collector collector) {
  static constexpr std::string_view kG1[] = {"G1 Young Generation", "G1 Old Generation",
                                             "G1 Concurrent GC"};
  static constexpr std::string_view kShenandoah[] = {"Shenandoah Pauses", "Shenandoah Cycles"};
  static constexpr std::string_view kZ[] = {"ZGC Cycles", "ZGC Pauses"};
  if (collector == gc::Collector::kG1) return kG1;
  return collector == gc::Collector::kZ ? kZ : kShenandoah;
}

// What the beans need beyond the service's totals. The heap's pools come first, then the metaspace.
struct Management : VmPart {
  static constexpr PartId kId = PartId::kPoolBeans;
  explicit Management(Vm& /*vm*/) {}

  void RaisePeak(size_t pool, const gc::PoolUsage& usage) {
    std::lock_guard lock(mutex);
    if (usage.used >= peaks.at(pool).used) peaks.at(pool) = usage;
  }

  std::mutex mutex;
  std::array<gc::PoolUsage, gc::kMaxPools + 1> peaks;
  // By pool, and by whether the threshold is for after a collection. Each is set under its pool's
  // monitor.
  std::array<std::array<ListenerId, 2>, gc::kMaxPools> sensors{};
  // How many collections the listener has heard of, or that came before it.
  std::array<std::atomic<int64_t>, 3> collections{};
  std::atomic<bool> listening{false};
};

std::vector<gc::PoolUsage> PoolsNow(JavaThread& thread) {
  gc::HeapUsage heap = thread.vm().heap().Usage();
  std::vector<gc::PoolUsage> pools(heap.pools.begin(), heap.pools.begin() + heap.pool_count);
  size_t bytes = 0;
  std::lock_guard lock(thread.vm().metadata_mutex());
  for (const LoaderData* loader = thread.universe().loaders; loader != nullptr;
       loader = loader->next) {
    bytes += loader->arena.total_bytes + loader->code_arena.total_bytes;
  }
  pools.push_back({"Metaspace", bytes, bytes, 0});
  return pools;
}

// A limit of zero stands for none.
Object* NewUsage(JavaThread& thread, const gc::PoolUsage& usage) {
  auto used = static_cast<int64_t>(usage.used);
  int64_t committed = std::max(used, static_cast<int64_t>(usage.committed));
  int64_t limit = usage.max == 0 ? -1 : std::max(committed, static_cast<int64_t>(usage.max));
  return Construct(thread, kUsage, "(JJJJ)V", int64_t{-1}, used, committed, limit);
}

std::string NameOf(JavaThread& thread, Handle bean) {
  return ToUtf8(thread, GetField<Object*>(thread, *bean, "name"));
}

size_t IndexOfPool(JavaThread& thread, Handle pool) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  std::string name = NameOf(thread, pool);
  return std::ranges::find_if(pools,
                              [&](const gc::PoolUsage& usage) { return usage.name == name; }) -
         pools.begin();
}

Object* PoolBeans(JavaThread& thread) {
  return CallStatic(thread, kMemory, "getMemoryPools", "()[Ljava/lang/management/MemoryPoolMXBean;")
      .reference;
}

Object* CollectorBeans(JavaThread& thread) {
  return CallStatic(thread, kMemory, "getMemoryManagers",
                    "()[Ljava/lang/management/MemoryManagerMXBean;")
      .reference;
}

CollectorTotals TotalsOf(JavaThread& thread, std::string_view name) {
  for (const CollectorTotals& totals : thread.vm().Part<ServiceThread>().totals()) {
    if (totals.last.kind != gc::EventKind::kAllocationStall && totals.last.collector == name)
      return totals;
  }
  return {};
}

Object* NewUsages(JavaThread& thread, const gc::HeapUsage& heap) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  std::copy_n(heap.pools.begin(), heap.pool_count, pools.begin());
  return NewArrayFrom(thread, RequireBootClass(thread, kUsage), pools.size(),
                      [&](size_t i) { return NewUsage(thread, pools[i]); });
}

Object* NewGcInfo(JavaThread& thread, Handle builder, const gc::Event& event, int64_t number) {
  Local before(thread, NewUsages(thread, event.before));
  Local after(thread, before ? NewUsages(thread, event.after) : nullptr);
  Local extras(thread, after ? NewArray(thread, BasicType::kReference, 0) : nullptr);
  if (!extras) return nullptr;
  return Construct(thread, "com/sun/management/GcInfo",
                   "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/"
                   "MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V",
                   builder, number, event.start_nanos / kNanosPerMilli,
                   (event.start_nanos + event.duration_nanos) / kNanosPerMilli, before, after,
                   extras);
}

void NotifyCollection(JavaThread& thread, Handle bean, const gc::Event& event, int64_t number) {
  if (!CallVirtual(thread, bean, "hasListeners", "()Z").As<bool>()) return;
  Local builder(thread, CallStatic(thread, kExtendedCollector, "getGcInfoBuilder",
                                   "()Lcom/sun/management/internal/GcInfoBuilder;", bean)
                            .reference);
  Local info(thread, builder ? NewGcInfo(thread, builder, event, number) : nullptr);
  Local name(thread, info ? NewString(thread, event.collector) : nullptr);
  Local action(thread, name ? NewString(thread, event.action) : nullptr);
  Local cause(thread, action ? NewString(thread, event.cause) : nullptr);
  if (!cause) return;
  CallVirtual(
      thread, bean, "createGCNotification",
      "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V",
      CurrentTimeMillis(), name, action, cause, info);
}

void OnCollection(JavaThread& thread, const Notification& notification) {
  const auto& event = std::get<gc::Event>(notification.event);
  auto& management = thread.vm().Part<Management>();
  for (size_t i = 0; i < event.before.pool_count; ++i)
    management.RaisePeak(i, event.before.pools.at(i));
  auto names = CollectorNames(thread.collector);
  size_t index = std::ranges::find(names, event.collector) - names.begin();
  if (index == names.size() || event.kind == gc::EventKind::kAllocationStall) return;
  int64_t number = ++management.collections.at(index);
  Object* beans = CollectorBeans(thread);
  if (beans == nullptr) return;
  Local bean(thread, GetElement(thread, beans, index));
  if (thread.ClassOf(*bean).name() == kExtendedCollector)
    NotifyCollection(thread, bean, event, number);
}

// From the first time that the guest asks for a peak or a notification.
void ListenToCollections(JavaThread& thread) {
  auto& management = thread.vm().Part<Management>();
  if (management.listening.exchange(true)) return;
  for (size_t i = 0; std::string_view name : CollectorNames(thread.collector)) {
    management.collections.at(i++) = static_cast<int64_t>(TotalsOf(thread, name).count);
  }
  management.listening = thread.vm().Part<ServiceThread>().AddListener(
                             thread, ServiceThread::Source::kGc, OnCollection) != 0;
}

Object* NewPools(JavaThread& thread) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  return NewArrayFrom(thread, RequireBootClass(thread, "java/lang/management/MemoryPoolMXBean"),
                      pools.size(), [&](size_t i) {
                        bool in_heap = i + 1 < pools.size();
                        // As on HotSpot, which programs rely on to tell the old generation from the
                        // young.
                        int64_t usage_threshold = i + 2 == pools.size() ? 0 : -1;
                        Local name(thread, NewString(thread, pools[i].name));
                        return name ? Construct(thread, kPool, "(Ljava/lang/String;ZJJ)V", name,
                                                in_heap, usage_threshold, int64_t{in_heap ? 0 : -1})
                                    : nullptr;
                      });
}

Object* NewCollectors(JavaThread& thread) {
  bool extended = LoadBootClassOrNull(thread, kExtendedCollector) != nullptr;
  if (thread.has_exception()) return nullptr;
  auto names = CollectorNames(thread.collector);
  return NewArrayFrom(thread, RequireBootClass(thread, "java/lang/management/MemoryManagerMXBean"),
                      names.size(), [&](size_t i) {
                        Local name(thread, NewString(thread, names[i]));
                        return name ? Construct(thread, extended ? kExtendedCollector : kCollector,
                                                "(Ljava/lang/String;)V", name)
                                    : nullptr;
                      });
}

Object* CollectorsOfPool(JavaThread& thread, Handle pool) {
  if (GetField<bool>(thread, *pool, "isHeap")) return CollectorBeans(thread);
  return NewArrayFrom(thread, RequireBootClass(thread, "java/lang/management/MemoryManagerMXBean"),
                      0, [](size_t) { return nullptr; });
}

Object* PoolsOfCollector(JavaThread& thread) {
  Local pools(thread, PoolBeans(thread));
  if (!pools) return nullptr;
  return NewArrayFrom(thread, thread.ClassOf(*pools).component, pools->length() - 1,
                      [&](size_t i) { return GetElement(thread, *pools, i); });
}

Object* TotalUsage(JavaThread& thread, Handle /*self*/, bool heap) {
  if (!heap) return NewUsage(thread, PoolsNow(thread).back());
  gc::HeapUsage usage = thread.vm().heap().Usage();
  return NewUsage(thread, {"", usage.used, usage.committed, usage.max});
}

Object* PoolUsage(JavaThread& thread, Handle pool) {
  size_t index = IndexOfPool(thread, pool);
  gc::PoolUsage usage = PoolsNow(thread)[index];
  thread.vm().Part<Management>().RaisePeak(index, usage);
  return NewUsage(thread, usage);
}

Object* PeakUsage(JavaThread& thread, Handle pool) {
  ListenToCollections(thread);
  if (thread.has_exception() || PoolUsage(thread, pool) == nullptr) return nullptr;
  size_t index = IndexOfPool(thread, pool);
  auto& management = thread.vm().Part<Management>();
  std::unique_lock lock(management.mutex);
  gc::PoolUsage peak = management.peaks.at(index);
  lock.unlock();
  return NewUsage(thread, peak);
}

void ResetPeak(JavaThread& thread, Handle pool) {
  ListenToCollections(thread);
  size_t index = IndexOfPool(thread, pool);
  auto& management = thread.vm().Part<Management>();
  std::lock_guard lock(management.mutex);
  management.peaks.at(index) = {};
}

Object* UsageAfterCollection(JavaThread& thread, Handle pool) {
  if (!GetField<bool>(thread, *pool, "isHeap")) return nullptr;
  size_t index = IndexOfPool(thread, pool);
  gc::Event latest;
  for (const CollectorTotals& totals : thread.vm().Part<ServiceThread>().totals()) {
    const gc::Event& event = totals.last;
    if ((event.covered_pools >> index & 1) != 0 && event.start_nanos >= latest.start_nanos)
      latest = event;
  }
  return NewUsage(thread, latest.after.pools.at(index));
}

void DriveSensor(JavaThread& thread, size_t pool, std::string_view field,
                 const MemoryEvent& event) {
  Object* pools = PoolBeans(thread);
  if (pools == nullptr) return;
  Local sensor(thread, GetField<Object*>(thread, GetElement(thread, pools, pool), field));
  if (!event.raised) {
    CallVirtual(thread, sensor, "clear", "()V");
    return;
  }
  Local usage(thread, NewUsage(thread, event.usage.pools.at(pool)));
  if (usage)
    CallVirtual(thread, sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V", int32_t{1},
                usage);
}

template <bool kAfterCollection>
void SetThreshold(JavaThread& thread, Handle pool, int64_t /*current*/, int64_t bytes) {
  size_t index = IndexOfPool(thread, pool);
  auto& service = thread.vm().Part<ServiceThread>();
  ListenerId& listener = thread.vm().Part<Management>().sensors.at(index)[kAfterCollection ? 1 : 0];
  if (listener == 0) {
    listener = service.AddListener(thread, ServiceThread::Source::kLowMemory,
                                   [index](JavaThread& server, const Notification& notification) {
                                     DriveSensor(server, index,
                                                 kAfterCollection ? "gcSensor" : "usageSensor",
                                                 std::get<MemoryEvent>(notification.event));
                                   });
    if (listener == 0) return;
  }
  auto level = static_cast<size_t>(bytes);
  service.SetThreshold(
      listener, {kAfterCollection ? Threshold::Kind::kAfterCollection : Threshold::Kind::kUsage,
                 static_cast<int>(index), level, level});
}

int64_t CollectionCount(JavaThread& thread, Handle bean) {
  return static_cast<int64_t>(TotalsOf(thread, NameOf(thread, bean)).count);
}

int64_t CollectionTime(JavaThread& thread, Handle bean) {
  return TotalsOf(thread, NameOf(thread, bean)).total_nanos / kNanosPerMilli;
}

Object* LastGcInfo(JavaThread& thread, Handle builder, Handle bean) {
  CollectorTotals totals = TotalsOf(thread, NameOf(thread, bean));
  return totals.count == 0
             ? nullptr
             : NewGcInfo(thread, builder, totals.last, static_cast<int64_t>(totals.count));
}

}  // namespace

NativeTable MemoryManagementNatives() {
  constexpr std::string_view kBuilder = "com/sun/management/internal/GcInfoBuilder";
  constexpr std::string_view kGivesUsage = "()Ljava/lang/management/MemoryUsage;";
  constexpr std::string_view kGivesPools = "()[Ljava/lang/management/MemoryPoolMXBean;";
  constexpr std::string_view kGivesManagers = "()[Ljava/lang/management/MemoryManagerMXBean;";
  static constexpr NativeEntry kEntries[] = {
      Native<NewPools>(kMemory, "getMemoryPools0", kGivesPools),
      Native<NewCollectors>(kMemory, "getMemoryManagers0", kGivesManagers),
      Native<TotalUsage>(kMemory, "getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;"),
      Native<PoolUsage>(kPool, "getUsage0", kGivesUsage),
      Native<PeakUsage>(kPool, "getPeakUsage0", kGivesUsage),
      Native<UsageAfterCollection>(kPool, "getCollectionUsage0", kGivesUsage),
      Native<ResetPeak>(kPool, "resetPeakUsage0", "()V"),
      Native<CollectorsOfPool>(kPool, "getMemoryManagers0", kGivesManagers),
      Native<SetThreshold<false>>(kPool, "setUsageThreshold0", "(JJ)V"),
      Native<SetThreshold<true>>(kPool, "setCollectionThreshold0", "(JJ)V"),
      // A sensor is read from its pool when it is needed.
      NoOp(kPool, "setPoolUsageSensor", "(Lsun/management/Sensor;)V"),
      NoOp(kPool, "setPoolCollectionSensor", "(Lsun/management/Sensor;)V"),
      Native<PoolsOfCollector>("sun/management/MemoryManagerImpl", "getMemoryPools0", kGivesPools),
      Native<CollectionCount>(kCollector, "getCollectionCount", "()J"),
      Native<CollectionTime>(kCollector, "getCollectionTime", "()J"),
      Native<ListenToCollections>(kExtendedCollector, "setNotificationEnabled",
                                  "(Lcom/sun/management/GarbageCollectorMXBean;Z)V"),
      Native<LastGcInfo>(
          kBuilder, "getLastGcInfo0",
          "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/"
          "management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;"),
      // No collector has attributes of its own.
      NoOp(kBuilder, "getNumGcExtAttributes", "(Ljava/lang/management/GarbageCollectorMXBean;)I"),
      NoOp(kBuilder, "fillGcAttributeInfo",
           "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/"
           "String;)V"),
  };
  return kEntries;
}

}  // namespace gangway
