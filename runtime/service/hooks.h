// Where the VM reports to its ServiceThread. The Post functions are for any
// thread, even in a pause, and cost next to nothing while nobody listens.
#ifndef GANGWAY_RUNTIME_SERVICE_HOOKS_H_
#define GANGWAY_RUNTIME_SERVICE_HOOKS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gc/events.h"

namespace gangway {

class JavaThread;
class Vm;

enum class VmEvent : uint8_t {
  kMethodTranslated,
  kClassLoaded,
  kClassUnloaded,
  kThreadStarted,
  kThreadEnded,
};

void PostGcEvent(Vm& vm, const gc::Event& event);
void PostUsage(Vm& vm, const gc::HeapUsage& usage);

// Ask first, if the name takes work to make.
bool WantsVmEvents(Vm& vm);
void PostVmEvent(Vm& vm, VmEvent event, std::string_view name);

// The last step before an OutOfMemoryError; it may reach a safepoint. True if
// the limit was raised, so that another try is worth while.
bool CallNearLimitHook(JavaThread& thread, size_t bytes);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_SERVICE_HOOKS_H_
