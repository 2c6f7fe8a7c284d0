#include "runtime/diagnostics/event_router.h"

#include "gc/heap.h"
#include "runtime/diagnostics/crash/crash_report.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/service/service_thread.h"
#include "runtime/thread/java_thread.h"

namespace gangway {
namespace {

using Source = ServiceThread::Source;

ServiceThread* ServiceThatWants(Vm& vm, Source source) {
  auto* service = vm.FindPart<ServiceThread>();
  return service != nullptr && service->Wants(source) ? service : nullptr;
}

VmLog* LogOf(Vm& vm) {
  auto* diagnostics = vm.FindPart<Diagnostics>();
  return diagnostics == nullptr ? nullptr : &diagnostics->log();
}

class Router final : public VmObserver {
 public:
  // The service keeps the collectors' totals even while nobody listens.
  void OnGcEvent(Vm& vm, const gc::Event& event) const override {
    RememberForCrashReport(vm, event);
    if (auto* diagnostics = vm.FindPart<Diagnostics>()) diagnostics->Record(event);
    vm.Part<ServiceThread>().Post(event);
  }

  // The heap reports these two only when Diagnostics has asked for them.
  void OnGcPhase(Vm& vm, const gc::PhaseTime& phase) const override {
    vm.Part<Diagnostics>().Record(phase);
  }
  void OnRegions(Vm& vm, const gc::RegionMap& map) const override {
    vm.Part<Diagnostics>().Record(map);
  }

  void OnGcLogLine(Vm& vm, std::string_view line) const override {
    if (VmLog* log = LogOf(vm)) log->Write(line);
  }

  void OnHeapUsage(Vm& vm, const gc::HeapUsage& usage) const override {
    if (auto* service = ServiceThatWants(vm, Source::kLowMemory)) service->Post(usage);
  }

  void OnLowMemory(Vm& vm, size_t used_bytes, const char* what) const override {
    if (auto* diagnostics = vm.FindPart<Diagnostics>())
      diagnostics->RecordLowMemory(used_bytes, what);
  }

  bool WantsVmEvents(Vm& vm) const override {
    const VmLog* log = LogOf(vm);
    return ServiceThatWants(vm, Source::kDeferred) != nullptr ||
           (log != nullptr && log->WantsUnloadedClasses());
  }

  void OnVmEvent(Vm& vm, VmEvent event, std::string_view name) const override {
    if (auto* service = ServiceThatWants(vm, Source::kDeferred))
      service->Post(DeferredEvent{event, std::string(name)});
    if (VmLog* log = LogOf(vm); log != nullptr && event == VmEvent::kClassUnloaded)
      log->ClassUnloaded(name);
  }

  void OnClassLoaded(JavaThread& thread, const Class& type) const override {
    if (VmLog* log = LogOf(thread.vm())) log->ClassLoaded(thread, type);
  }

  void OnProcessExit(Vm& vm) const override {
    if (auto* diagnostics = vm.FindPart<Diagnostics>()) diagnostics->WriteReportsOrWarn();
  }

  bool OnNearLimit(JavaThread& thread, size_t bytes) const override {
    Vm& vm = thread.vm();
    auto* service = vm.FindPart<ServiceThread>();
    auto hook = service == nullptr ? nullptr : service->near_limit_hook();
    if (hook == nullptr || !(*hook)(thread, bytes)) return false;
    OnLowMemory(vm, vm.heap().Usage().used, "The host raised the limit");
    return true;
  }

  void OnHeapExhausted(JavaThread& thread, size_t bytes) const override {
    if (auto* diagnostics = thread.vm().FindPart<Diagnostics>())
      diagnostics->OnHeapExhausted(thread, bytes);
  }
};

}  // namespace

const VmObserver& EventRouter() {
  static constexpr Router kRouter;
  return kRouter;
}

}  // namespace gangway
