#include "runtime/vm/calls.h"

#include "runtime/vm/engine.h"
#include "runtime/vm/vm.h"

namespace gangway {

Slot Invoke(JavaThread& thread, Method& method, std::span<const Slot> arguments) {
  thread.AssertSafepointAllowed();
  GW_ASSERT(arguments.size() == method.argument_slots);
  return thread.vm().engine().Invoke(thread, method, arguments);
}

}  // namespace gangway
