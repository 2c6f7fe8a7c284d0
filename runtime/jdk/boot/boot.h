// Makes a new Vm usable. Boot opens the class library, makes the metaspace, the heap, the engine
// and the main thread, and then either restores the boot snapshot (snapshot.h) or runs the
// library's start-up (library_startup.h).
#ifndef GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
#define GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_

#include <memory>

#include "absl/status/status.h"

namespace gangway {

class Engine;
class Vm;
class VmObserver;

using EngineMaker = std::unique_ptr<Engine> (*)(Vm& vm);

// Runs on the calling thread. The caller first makes any part of the VM that start-up should see,
// such as permissions or output callbacks. After a failure the VM can only be freed. The last two
// arguments come from the layers above; see tools/assembly/start.h.
absl::Status Boot(Vm& vm, const VmObserver& observer, EngineMaker make_engine);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_BOOT_BOOT_H_
