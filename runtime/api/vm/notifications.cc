// The API's listeners, near-limit hook, statistics and gw_collect. Events come from the
// ServiceThread, and are converted here to the structs of gangway.h.
#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/mutex.h"
#include "base/os/float_modes.h"
#include "gc/heap.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/user_data.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"
#include "runtime/service/service_thread.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/memory_limit.h"

namespace gangway {
namespace {

using Source = ServiceThread::Source;

static_assert(gc::kMaxPools <= GW_MAX_POOLS);
static_assert(GW_GC_ALLOCATION_STALL == static_cast<int>(gc::EventKind::kAllocationStall));
static_assert(GW_METHOD_COMPILED == static_cast<int>(VmEvent::kMethodCompiled));

gw_memory_kinds ToHost(const MemoryAccount& account) {
  return {.heap = account.committed(MemoryUse::kHeap),
          .collector = account.committed(MemoryUse::kCollector),
          .classes = account.committed(MemoryUse::kClasses),
          .machine_code = account.committed(MemoryUse::kMachineCode),
          .stacks = account.committed(MemoryUse::kStacks),
          .native = account.committed(MemoryUse::kNative)};
}

gw_processor_time ToHost(const CpuAccount& account) {
  const uint64_t guest = account.Nanos(CpuUse::kCalls) + account.Nanos(CpuUse::kOwnThreads);
  const uint64_t collection = account.Nanos(CpuUse::kCollection);
  const uint64_t compilation = account.Nanos(CpuUse::kCompilation);
  return {guest + collection + compilation, guest, collection, compilation};
}

gw_heap_usage ToHost(const gc::HeapUsage& usage) {
  gw_heap_usage out = {usage.used, usage.committed, usage.max, usage.pool_count, {}};
  for (size_t i = 0; i < usage.pool_count; ++i) {
    const gc::PoolUsage& pool = usage.pools[i];
    out.pools[i] = {pool.name, pool.used, pool.committed, pool.max};
  }
  return out;
}

gw_gc_event ToHost(const Notification& notification, const gc::Event& event) {
  return {.sequence = notification.sequence,
          .dropped = notification.dropped,
          .kind = static_cast<gw_gc_kind>(event.kind),
          .id = event.id,
          .collector = event.collector,
          .action = event.action,
          .cause = event.cause,
          .start = static_cast<uint64_t>(event.start_nanos),
          .duration = static_cast<uint64_t>(event.duration_nanos),
          .time_to_safepoint = static_cast<uint64_t>(event.time_to_safepoint_nanos),
          .before = ToHost(event.before),
          .after = ToHost(event.after)};
}

gw_memory_event ToHost(const Notification& notification, const MemoryEvent& event) {
  return {notification.sequence, event.raised, event.bytes, ToHost(event.usage)};
}

gw_vm_event ToHost(const Notification& notification, const DeferredEvent& event) {
  return {notification.sequence, notification.dropped, static_cast<gw_vm_event_kind>(event.kind),
          event.name.c_str()};
}

template <typename Event, typename Function>
gw_error* Listen(gw_vm* vm, Source source, Function function, const UserData& data,
                 gw_listener* out, const Threshold& threshold = {}) {
  if (out != nullptr) *out = {};
  GW_REQUIRE(function);
  auto callback = [=](JavaThread& thread, const Notification& notification) {
    HostContext& context = HostContext::Of(thread);
    CallbackScope scope(context, /*for_host_function=*/false);
    auto event = ToHost(notification, std::get<Event>(notification.event));
    {
      BlockingRegion blocking(thread);
      function(vm, data.get(), &event);
      UseJavaFloatModes();
    }
    context.ReleaseArrays();
  };
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    auto& service = vm->core.Part<ServiceThread>();
    ListenerId id = service.AddListener(context.thread, source, callback);
    if (id == 0) return nullptr;
    if (out != nullptr) {
      ScopedLock lock(vm->mutex);
      if (uint64_t* entry = vm->listeners.Add(out->id)) *entry = id;
    }
    if (source == Source::kLowMemory) service.SetThreshold(id, threshold);
    return nullptr;
  });
}

gw_error* FindPool(gw_vm& vm, std::string_view name, int& out) {
  gc::HeapUsage usage = vm.core.heap().Usage();
  std::string names;
  for (out = 0; static_cast<size_t>(out) < usage.pool_count; ++out) {
    if (name == usage.pools[out].name) return nullptr;
    names += Cat("\n  ", usage.pools[out].name);
  }
  return Error(GW_ERROR_NOT_FOUND, "This heap has no pool \"", name, "\". Its pools are:", names);
}

// True if the host has raised the limit in a way that makes it worth trying the allocation again.
bool AskNearLimitHook(JavaThread& thread, size_t requested, gw_near_limit_hook function,
                      void* data) {
  HostContext& context = HostContext::Of(thread);
  MemoryAccount& memory = thread.vm().memory();
  size_t before = memory.limit();
  CallbackScope scope(context, /*for_host_function=*/false);
  BlockingRegion blocking(thread);
  context.in_near_limit_hook = true;
  ++context.restrictions;
  size_t wanted = function(&context.vm, data, requested, before == SIZE_MAX ? 0 : before);
  UseJavaFloatModes();
  --context.restrictions;
  context.in_near_limit_hook = false;
  if (wanted > memory.limit()) memory.set_limit(wanted);
  // If the old limit had room for the whole heap twice over, it was -Xmx that refused, and a higher
  // limit cannot help.
  size_t ample = memory.committed() + 2 * thread.vm().options().heap.max_bytes;
  return memory.limit() > before && before < ample && !thread.ShouldGiveUpAllocating();
}

}  // namespace

GW_EXPORT gw_error* gw_on_gc(gw_vm* vm, gw_gc_listener function, void* data, gw_destructor destroy,
                             gw_listener* out) {
  return Listen<gc::Event>(vm, Source::kGc, function, TakeUserData(data, destroy), out);
}

GW_EXPORT gw_error* gw_on_vm_event(gw_vm* vm, gw_vm_listener function, void* data,
                                   gw_destructor destroy, gw_listener* out) {
  return Listen<DeferredEvent>(vm, Source::kDeferred, function, TakeUserData(data, destroy), out);
}

GW_EXPORT gw_error* gw_on_low_memory(gw_vm* vm, gw_threshold threshold, const char* pool,
                                     size_t high, size_t low, gw_memory_listener function,
                                     void* data, gw_destructor destroy, gw_listener* out) {
  using Kind = Threshold::Kind;
  constexpr std::array kKinds = {Kind::kLiveBytes, Kind::kUsage, Kind::kAfterCollection};
  UserData owned = TakeUserData(data, destroy);
  if (out != nullptr) *out = {};
  GW_TRY(CheckVm(vm));
  if (static_cast<size_t>(threshold) >= kKinds.size()) return Misuse("That is no gw_threshold");
  if (high == 0 || low > high) return Misuse("`high` must be above 0, and at least `low`");
  Threshold levels = {.kind = kKinds[threshold], .high = high, .low = low};
  if (pool != nullptr) {
    if (threshold == GW_LIVE_BYTES)
      return Misuse("GW_LIVE_BYTES is for the whole heap, not a pool");
    GW_TRY(FindPool(*vm, pool, levels.pool));
  }
  return Listen<MemoryEvent>(vm, Source::kLowMemory, function, owned, out, levels);
}

GW_EXPORT gw_error* gw_listener_remove(gw_vm* vm, gw_listener listener) {
  HostContext* context = nullptr;
  GW_TRY(HostContext::Find(vm, context));
  GW_TRY(context->CheckUnrestricted());
  HostCallScope scope(*context);
  ScopedLock lock(vm->mutex);
  const uint64_t* entry = vm->listeners.Remove(listener.id);
  if (entry == nullptr) return StaleHandle("gw_listener");
  ListenerId id = *entry;
  lock.Unlock();
  vm->core.Part<ServiceThread>().RemoveListener(id);
  return nullptr;
}

GW_EXPORT gw_error* gw_on_near_limit(gw_vm* vm, gw_near_limit_hook function, void* data,
                                     gw_destructor destroy) {
  auto hook = std::make_shared<ServiceThread::NearLimitHook>(
      [function, owned = TakeUserData(data, destroy)](JavaThread& thread, size_t requested) {
        return AskNearLimitHook(thread, requested, function, owned.get());
      });
  GW_TRY(CheckVm(vm));
  vm->core.Part<ServiceThread>().SetNearLimitHook(function == nullptr ? nullptr : hook);
  return nullptr;
}

GW_EXPORT gw_error* gw_get_stats(gw_vm* vm, gw_stats* out, size_t size) {
  GW_REQUIRE(out);
  std::memset(out, 0, size);
  GW_TRY(CheckVm(vm));
  Vm& core = vm->core;
  size_t limit = core.memory().limit();
  gw_stats stats = {.committed = core.memory().committed(),
                    .memory_limit = limit == SIZE_MAX ? 0 : limit,
                    .heap = ToHost(core.heap().Usage()),
                    .memory = ToHost(core.memory()),
                    .processor_time = ToHost(core.cpu())};
  core.threads().ForEach(
      [&](JavaThread& each) { stats.threads += each.identity.is_compiler ? 0 : 1; });
  for (const CollectorTotals& totals : core.Part<ServiceThread>().totals()) {
    if (totals.last.kind != gc::EventKind::kPause) continue;
    stats.pauses += totals.count;
    stats.total_pause += totals.total_nanos;
    stats.longest_pause = std::max<uint64_t>(stats.longest_pause, totals.longest_nanos);
  }
  std::memcpy(out, &stats, std::min(size, sizeof stats));
  return nullptr;
}

GW_EXPORT gw_error* gw_collect(gw_vm* vm) {
  auto collect = [](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    thread.heap->Collect(thread, "Host Request");
    ReclaimMetadata(thread);
    // An interrupt makes Collect give up waiting for a thread that holds an array.
    if (thread.termination() == Termination::kCancelled) ThrowTermination(thread);
    return nullptr;
  };
  return Enter(vm, collect, {.inspects = true});
}

}  // namespace gangway
