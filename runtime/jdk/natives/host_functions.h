// How a guest's native method finds the function that a host has bound to it. The C API, which lies
// above this layer, makes the part when it first binds one.
#ifndef GANGWAY_RUNTIME_JDK_NATIVES_HOST_FUNCTIONS_H_
#define GANGWAY_RUNTIME_JDK_NATIVES_HOST_FUNCTIONS_H_

#include "runtime/jdk/natives/registry.h"
#include "runtime/vm/vm.h"

namespace gangway {

class HostFunctionTable : public VmPart {
 public:
  static constexpr PartId kId = PartId::kHostFunctions;

  // An empty binding if there is none. A binding lasts as long as the VM.
  virtual NativeBinding Find(const Method& method) = 0;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_NATIVES_HOST_FUNCTIONS_H_
