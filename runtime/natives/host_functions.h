#ifndef GANGWAY_RUNTIME_NATIVES_HOST_FUNCTIONS_H_
#define GANGWAY_RUNTIME_NATIVES_HOST_FUNCTIONS_H_

#include "runtime/natives/registry.h"

namespace gangway {

// The function that the host has bound to a native method, or an empty binding.
// A binding lasts as long as the VM.
NativeBinding FindHostFunction(JavaThread& thread, Method& method);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_NATIVES_HOST_FUNCTIONS_H_
