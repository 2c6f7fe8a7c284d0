// Makes a new Vm usable. Boot opens the class library, makes the metaspace, the heap, the engine
// and the main thread, and then restores the boot snapshot (snapshot.h), runs the library's
// start-up (library_startup.h), or goes on from a template (runtime/jdk/templates/vm_template.h).
#ifndef GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
#define GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_

#include <memory>

#include "absl/status/status.h"

namespace gangway {

class Engine;
class Vm;
class VmObserver;
class VmTemplate;

using EngineMaker = std::unique_ptr<Engine> (*)(Vm& vm);

// Runs on the calling thread. The caller first makes any part of the VM that start-up should see,
// such as permissions or output callbacks. After a failure the VM can only be freed. `from` is null
// unless the VM is a tenant. The last two arguments come from the layers above; see
// tools/assembly/start.h.
absl::Status Boot(Vm& vm, const VmTemplate* from, const VmObserver& observer,
                  EngineMaker make_engine);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
