// Making and freeing a VM, and the limits and interrupts that apply to all of it.
#include "runtime/api/vm/embedding.h"

#include <chrono>
#include <thread>

#include "base/os/system_memory.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/vm/config.h"
#include "runtime/api/vm/memory_classes.h"
#include "runtime/thread/reactor.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

// To keep calls cheap, one announces its end with a plain store and wakes nobody. So gw_vm_free
// polls.
constexpr std::chrono::microseconds kPollInterval{100};

bool HasHostCalls(gw_vm& vm) {
  bool found = vm.leaving_threads > 0;
  vm.core.threads().ForEach([&](JavaThread& thread) { found = found || thread.host.in_call; });
  return found;
}

gw_error* SetMemoryLimit(Vm& vm, size_t bytes) {
  if (size_t committed = vm.memory().committed(); bytes != 0 && bytes < committed) {
    return Error(GW_ERROR_OUT_OF_MEMORY, "A memory limit of ", bytes, " bytes is less than the ",
                 committed, " that the VM has committed");
  }
  vm.memory().set_limit(bytes == 0 ? SIZE_MAX : bytes);
  return nullptr;
}

gw_error* SetPaused(gw_vm* vm, bool is_paused) {
  GW_TRY(CheckVm(vm));
  ScopedLock lock(vm->mutex);
  vm->is_rationed = true;
  if (vm->is_paused.exchange(is_paused) != is_paused)
    vm->core.threads().SetStandingStill(is_paused);
  return nullptr;
}

gw_error* Start(const gw_config& config, VmStarter start, gw_vm& vm) {
  Vm& core = vm.core;
  const CpuChargeScope charge(core.cpu(), CpuUse::kCalls);
  GW_TRY(ApplyBeforeBoot(config, core));
  GW_TRY(SetMemoryLimit(core, config.memory_limit));
  if (config.thread_limit != 0) core.census().set_guest_limit(config.thread_limit);
  vm.given_class_path = config.options.class_path;
  for (const std::vector<uint8_t>& bytes : config.classes)
    vm.memory_class_hashes.push_back(HashOfMemoryClass(bytes));
  if (absl::Status status = start(core); !status.ok()) return ErrorOfSystem(status);
  vm.time_limit = config.time_limit;
  AttachContext(HostContext::OfStopped(core.main_thread()));
  if (!config.classes.empty()) {
    GW_TRY(Enter(&vm, [&](HostContext& context) {
      return DefineMemoryClasses(context.thread, config.classes);
    }));
  }
  GW_TRY(gw_set_call_budget(&vm, config.call_budget));
  GW_TRY(gw_set_vm_budget(&vm, config.vm_budget));
  return ExplainUnusable(vm);
}

}  // namespace

gw_error* CheckVm(gw_vm* vm) {
  GW_REQUIRE(vm);
  if (vm->process == &Process::Get()) return nullptr;
  return Misuse("This VM was inherited across fork, and its threads were not: make a new one");
}

GW_EXPORT const char* gw_version() { return GW_VERSION; }

gw_error* NewEmbeddedVm(const gw_config* config, VmStarter start, gw_vm** out) {
  GW_CLEAR(out);
  const gw_config defaults;
  if (config == nullptr) config = &defaults;
  Options options;
  GW_TRY(FinishOptions(*config, options));
  gw_vm& vm = (new Vm(options))->Part<gw_vm>();
  if (gw_error* error = Start(*config, start, vm)) {
    DetachHostThreads(vm);
    delete &vm.core;
    return error;
  }
  *out = &vm;
  return nullptr;
}

GW_EXPORT gw_error* gw_vm_free(gw_vm* vm) {
  if (vm == nullptr) return nullptr;
  GW_TRY(CheckVm(vm));
  if (HostContext::FindEntered(*vm) != nullptr) {
    return Misuse(
        "A VM cannot be freed from one of its callbacks: free it once the call has returned");
  }
  if (HostContext* context = FindAttachedContext(*vm)) GW_TRY(context->CheckUnrestricted());

  DetachHostThreads(*vm);
  vm->core.threads().TerminateAll(Termination::kShutdown);
  while (HasHostCalls(*vm)) std::this_thread::sleep_for(kPollInterval);
  vm->core.StopThreads();
  FreeAllTasks(*vm);
  // The VM's own small tables come from malloc, which would keep their pages. Those of a small VM
  // are not worth a walk over the host's whole heap. Many threads leave pages in many arenas.
  constexpr size_t kLeastPeakToTrim = size_t{16} << 20;
  constexpr int64_t kLeastThreadsToTrim = 32;
  const bool was_large = vm->core.memory().peak() >= kLeastPeakToTrim ||
                         vm->core.census().threads_ever_live() >= kLeastThreadsToTrim;
  delete &vm->core;
  Process::Get().timer.StopIfIdle();
  StopIdleReactor();
  if (was_large) TrimMalloc();
  return nullptr;
}

GW_EXPORT gw_error* gw_set_data(gw_vm* vm, void* data, gw_destructor destroy) {
  UserData owned = TakeUserData(data, destroy);
  GW_TRY(CheckVm(vm));
  ScopedLock lock(vm->mutex);
  if (vm->owned_data.use_count() != 0) return Misuse("The VM's data is set already");
  vm->owned_data = owned;
  vm->data = data;
  return nullptr;
}

GW_EXPORT void* gw_get_data(const gw_vm* vm) { return vm != nullptr ? vm->data.load() : nullptr; }

GW_EXPORT gw_error* gw_set_memory_limit(gw_vm* vm, size_t bytes) {
  GW_TRY(CheckVm(vm));
  return SetMemoryLimit(vm->core, bytes);
}

GW_EXPORT gw_error* gw_set_time_limit(gw_vm* vm, uint64_t nanoseconds) {
  GW_TRY(CheckVm(vm));
  vm->time_limit = nanoseconds;
  return nullptr;
}

GW_EXPORT gw_error* gw_set_call_budget(gw_vm* vm, uint64_t nanoseconds) {
  GW_TRY(CheckVm(vm));
  vm->call_budget = nanoseconds;
  if (nanoseconds != 0) vm->is_rationed = true;
  return nullptr;
}

GW_EXPORT gw_error* gw_set_vm_budget(gw_vm* vm, uint64_t nanoseconds) {
  GW_TRY(CheckVm(vm));
  if (nanoseconds != 0) vm->is_rationed = true;
  return vm->budget.Set(nanoseconds);
}

GW_EXPORT gw_error* gw_vm_pause(gw_vm* vm) { return SetPaused(vm, true); }
GW_EXPORT gw_error* gw_vm_resume(gw_vm* vm) { return SetPaused(vm, false); }

GW_EXPORT gw_error* gw_interrupt(gw_vm* vm) {
  GW_TRY(CheckVm(vm));
  vm->core.threads().ForEach([](JavaThread& thread) {
    if (thread.host.in_call) thread.Terminate(Termination::kCancelled);
  });
  return nullptr;
}

}  // namespace gangway

gw_vm::gw_vm(gangway::Vm& owner)
    : core(owner), serial(gangway::Process::NextSerial()), process(&gangway::Process::Get()) {}
