#include "tools/assembly/start.h"

#include "interp/exec/interpreter.h"
#include "runtime/api/error.h"
#include "runtime/api/vm/embedding.h"
#include "runtime/api/vm/templates.h"
#include "runtime/diagnostics/diagnostics.h"
#include "runtime/diagnostics/event_router.h"
#include "runtime/jdk/boot/boot.h"

#if GANGWAY_JIT
#include "jit/jit.h"
#endif

namespace gangway {
namespace {

std::unique_ptr<Engine> CreateEngine(Vm& vm) {
#if GANGWAY_JIT
  return interp::CreateInterpreter(vm, jit::UpperTierOf);
#else
  return interp::CreateInterpreter(vm, nullptr);
#endif
}

}  // namespace

absl::Status StartVm(Vm& vm, const VmTemplate* from) {
  if (absl::Status status = Diagnostics::Start(vm, vm.options_before_boot()); !status.ok())
    return status;
  return Boot(vm, from, EventRouter(), CreateEngine);
}

GW_EXPORT gw_error* gw_vm_new(const gw_config* config, gw_vm** out) {
  return NewEmbeddedVm(config, [](Vm& vm) { return StartVm(vm); }, out);
}

GW_EXPORT gw_error* gw_vm_new_from(const gw_template* from, const gw_config* config, gw_vm** out) {
  return NewTenant(from, config, StartVm, out);
}

}  // namespace gangway
