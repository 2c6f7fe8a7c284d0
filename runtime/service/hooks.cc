#include "runtime/service/hooks.h"

#include "gc/heap.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/service/service_thread.h"
#include "runtime/thread/java_thread.h"

namespace gangway {
namespace {

ServiceThread* ServiceThatWants(Vm& vm, ServiceThread::Source source) {
  auto* service = vm.FindPart<ServiceThread>();
  return service != nullptr && service->Wants(source) ? service : nullptr;
}

}  // namespace

void PostGcEvent(Vm& vm, const gc::Event& event) { vm.Part<ServiceThread>().Post(event); }

void PostUsage(Vm& vm, const gc::HeapUsage& usage) {
  if (auto* service = ServiceThatWants(vm, ServiceThread::Source::kLowMemory)) service->Post(usage);
}

bool WantsVmEvents(Vm& vm) {
  return ServiceThatWants(vm, ServiceThread::Source::kDeferred) != nullptr;
}

void PostVmEvent(Vm& vm, VmEvent event, std::string_view name) {
  if (auto* service = ServiceThatWants(vm, ServiceThread::Source::kDeferred)) {
    service->Post(DeferredEvent{event, std::string(name)});
  }
}

bool CallNearLimitHook(JavaThread& thread, size_t bytes) {
  auto* service = thread.vm().FindPart<ServiceThread>();
  auto hook = service == nullptr ? nullptr : service->near_limit_hook();
  if (hook == nullptr || !(*hook)(thread, bytes)) return false;
  if (auto* diagnostics = thread.vm().FindPart<Diagnostics>()) {
    diagnostics->RecordLowMemory(thread.vm().heap().Usage().used, "The host raised the limit");
  }
  return true;
}

}  // namespace gangway
