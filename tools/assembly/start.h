// Puts the layers together into a VM. The runtime lies below the interpreter and cannot name it, so
// this is where it is given one: for the launcher, the tools, and the libraries' gw_vm_new.
#ifndef GANGWAY_TOOLS_ASSEMBLY_START_H_
#define GANGWAY_TOOLS_ASSEMBLY_START_H_

#include "absl/status/status.h"
#include "runtime/vm/vm.h"

namespace gangway {

class VmTemplate;

// As Boot in runtime/jdk/boot/boot.h, with the interpreter and the diagnostics.
absl::Status StartVm(Vm& vm, const VmTemplate* from = nullptr);

}  // namespace gangway

#endif  // GANGWAY_TOOLS_ASSEMBLY_START_H_
