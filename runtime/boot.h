#ifndef GANGWAY_RUNTIME_BOOT_H_
#define GANGWAY_RUNTIME_BOOT_H_

#include "absl/status/status.h"

namespace gangway {

class Vm;

// Reserves a new VM's memory and boots the class library, on the calling
// thread. Parts that boot should see (permissions, output callbacks) are made
// before. After a failure the VM can only be freed.
absl::Status Boot(Vm& vm);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_BOOT_H_
