#include "runtime/natives/host_functions.h"

namespace gangway {

NativeBinding FindHostFunction(JavaThread& thread, Method& method) { return {}; }

}  // namespace gangway
