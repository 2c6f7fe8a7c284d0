#ifndef GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
#define GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_

#include <memory>

#include "absl/status/status.h"

namespace gangway {

class Engine;
class Vm;
class VmObserver;

using EngineMaker = std::unique_ptr<Engine> (*)(Vm& vm);

// Reserves a new VM's memory and boots the class library, on the calling thread. Parts that boot
// should see (permissions, output callbacks) are made before. After a failure the VM can only be
// freed. The last two arguments come from the layers above; see tools/assembly/start.h.
absl::Status Boot(Vm& vm, const VmObserver& observer, EngineMaker make_engine);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
