// The C API's templates. runtime/jdk/templates does the saving and the restoring; this adds the
// host's handles, and decides which settings a tenant inherits.
#ifndef GANGWAY_RUNTIME_API_VM_TEMPLATES_H_
#define GANGWAY_RUNTIME_API_VM_TEMPLATES_H_

#include "absl/status/status.h"
#include "runtime/include/gangway.h"

namespace gangway {

class Vm;
class VmTemplate;

// All of gw_vm_new_from but the choice of an engine, which `start` makes; see
// tools/assembly/start.h.
gw_error* NewTenant(const gw_template* from, const gw_config* config,
                    absl::Status (*start)(Vm& vm, const VmTemplate* from), gw_vm** out);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VM_TEMPLATES_H_
