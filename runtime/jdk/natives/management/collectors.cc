// The natives of GarbageCollectorMXBean: totals, the last collection, and notifications. The
// figures are those that the ServiceThread keeps, and notifications are sent on that thread.
#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "gc/heap.h"
#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/management/memory_beans.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/service/service_thread.h"
#include "runtime/vm/capture.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr int64_t kNanosPerMilli = 1'000'000;

struct Collectors : VmPart {
  static constexpr PartId kId = PartId::kCollectorBeans;
  explicit Collectors(Vm& /*vm*/) {}

  void AddTo(Capture& capture) override;

  // For each bean, the number of the last collection that was notified. It starts at the count of
  // those that came before the listener.
  std::array<std::atomic<int64_t>, 3> collections{};
  std::atomic<bool> listening{false};
};

// The names of the beans, which are those of HotSpot. Each event of the collector carries one of
// them.
std::span<const std::string_view> CollectorNames(gc::Collector collector) {
  static constexpr std::string_view kG1[] = {"G1 Young Generation", "G1 Old Generation",
                                             "G1 Concurrent GC"};
  static constexpr std::string_view kShenandoah[] = {"Shenandoah Pauses", "Shenandoah Cycles"};
  static constexpr std::string_view kZ[] = {"ZGC Cycles", "ZGC Pauses"};
  if (collector == gc::Collector::kG1) return kG1;
  return collector == gc::Collector::kZ ? kZ : kShenandoah;
}

CollectorTotals TotalsOf(JavaThread& thread, std::string_view name) {
  for (const CollectorTotals& totals : thread.vm().Part<ServiceThread>().totals()) {
    if (totals.last.kind != gc::EventKind::kAllocationStall && totals.last.collector == name)
      return totals;
  }
  return {};
}

CollectorTotals TotalsOfBean(JavaThread& thread, Handle bean) {
  return TotalsOf(thread, ToUtf8(thread, GetField(thread, *bean, jdk::kMemoryManagerImplName)));
}

Object* NewUsages(JavaThread& thread, const gc::HeapUsage& heap) {
  std::vector<gc::PoolUsage> pools = PoolsNow(thread);
  std::copy_n(heap.pools.begin(), heap.pool_count, pools.begin());
  return NewArrayFrom(thread, RequireClass(thread, jdk::kMemoryUsage), pools.size(),
                      [&](size_t i) { return NewUsage(thread, pools[i]); });
}

Object* NewGcInfo(JavaThread& thread, Handle builder, const gc::Event& event, int64_t number) {
  Local before(thread, NewUsages(thread, event.before));
  Local after(thread, before ? NewUsages(thread, event.after) : nullptr);
  Local extras(thread, after ? NewArray(thread, BasicType::kReference, 0) : nullptr);
  if (!extras) return nullptr;
  return Construct(thread, jdk::kNewGcInfoOf, builder, number, event.start_nanos / kNanosPerMilli,
                   (event.start_nanos + event.duration_nanos) / kNanosPerMilli, before, after,
                   extras);
}

void NotifyCollection(JavaThread& thread, Handle bean, const gc::Event& event, int64_t number) {
  if (!Call(thread, jdk::kNotificationEmitterSupportHasListeners, bean).As<bool>()) return;
  Local builder(thread, Call(thread, jdk::kGarbageCollectorExtImplInfoBuilder, bean).reference);
  Local info(thread, builder ? NewGcInfo(thread, builder, event, number) : nullptr);
  Local name(thread, info ? NewString(thread, event.collector) : nullptr);
  Local action(thread, name ? NewString(thread, event.action) : nullptr);
  Local cause(thread, action ? NewString(thread, event.cause) : nullptr);
  if (!cause) return;
  Call(thread, jdk::kGarbageCollectorExtImplNotify, bean, CurrentTimeMillis(), name, action, cause,
       info);
}

void OnCollection(JavaThread& thread, const Notification& notification) {
  const auto& event = std::get<gc::Event>(notification.event);
  auto names = CollectorNames(thread.collector);
  size_t index = std::ranges::find(names, event.collector) - names.begin();
  if (index == names.size() || event.kind == gc::EventKind::kAllocationStall) return;
  int64_t number = ++thread.vm().Part<Collectors>().collections.at(index);
  Object* beans = CollectorBeans(thread);
  if (beans == nullptr) return;
  Local bean(thread, GetElement(thread, beans, index));
  if (IsInstance(thread, *bean, jdk::kGarbageCollectorExtImpl))
    NotifyCollection(thread, bean, event, number);
}

// Nothing listens until the guest first asks for notifications.
void ListenToCollections(JavaThread& thread) {
  auto& state = thread.vm().Part<Collectors>();
  if (state.listening.exchange(true)) return;
  for (size_t i = 0; std::string_view name : CollectorNames(thread.collector)) {
    state.collections.at(i++) = static_cast<int64_t>(TotalsOf(thread, name).count);
  }
  state.listening = thread.vm().Part<ServiceThread>().AddListener(
                        thread, ServiceThread::Source::kGc, OnCollection) != 0;
}

void Collectors::AddTo(Capture& capture) {
  if (!listening) return;
  capture.starting_steps.emplace_back([](JavaThread& tenant) {
    ListenToCollections(tenant);
    return !tenant.has_exception();
  });
}

// The extended bean, which can notify, is in the module jdk.management, which the image may lack.
Object* NewCollectors(JavaThread& thread) {
  bool extended = LoadBootClassOrNull(thread, jdk::kGarbageCollectorExtImpl) != nullptr;
  if (thread.has_exception()) return nullptr;
  auto names = CollectorNames(thread.collector);
  const auto constructor =
      extended ? jdk::kNewGarbageCollectorExtImplNamed : jdk::kNewGarbageCollectorImplNamed;
  return NewArrayFrom(thread, RequireClass(thread, jdk::kMemoryManagerMxBean), names.size(),
                      [&](size_t i) {
                        Local name(thread, NewString(thread, names[i]));
                        return name ? Construct(thread, constructor, name) : nullptr;
                      });
}

// Every collector manages all the pools but the last, which is the metaspace.
Object* PoolsOfCollector(JavaThread& thread) {
  Local pools(thread, PoolBeans(thread));
  if (!pools) return nullptr;
  return NewArrayFrom(thread, thread.ClassOf(*pools).component, pools->length() - 1,
                      [&](size_t i) { return GetElement(thread, *pools, i); });
}

int64_t CollectionCount(JavaThread& thread, Handle bean) {
  return static_cast<int64_t>(TotalsOfBean(thread, bean).count);
}

int64_t CollectionTime(JavaThread& thread, Handle bean) {
  return TotalsOfBean(thread, bean).total_nanos / kNanosPerMilli;
}

Object* LastGcInfo(JavaThread& thread, Handle builder, Handle bean) {
  CollectorTotals totals = TotalsOfBean(thread, bean);
  return totals.count == 0
             ? nullptr
             : NewGcInfo(thread, builder, totals.last, static_cast<int64_t>(totals.count));
}

}  // namespace

NativeTable CollectorManagementNatives() {
  constexpr std::string_view kBuilder = "com/sun/management/internal/GcInfoBuilder";
  static constexpr NativeEntry kEntries[] = {
      Native<NewCollectors>(jdk::kMemoryImpl, "getMemoryManagers0", kGivesManagers),
      Native<PoolsOfCollector>(jdk::kMemoryManagerImpl, "getMemoryPools0", kGivesPools),
      Native<CollectionCount>(jdk::kGarbageCollectorImpl, "getCollectionCount", "()J"),
      Native<CollectionTime>(jdk::kGarbageCollectorImpl, "getCollectionTime", "()J"),
      Native<ListenToCollections>(jdk::kGarbageCollectorExtImpl, "setNotificationEnabled",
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
