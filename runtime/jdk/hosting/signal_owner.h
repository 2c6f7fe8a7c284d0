// Lets a program that owns its process, such as the launcher, give signals to Java code.
//
// The library itself installs no handler. In a VM whose SignalOwner has not been set, as in every
// host's, Signal.handle is refused.
#ifndef GANGWAY_RUNTIME_JDK_HOSTING_SIGNAL_OWNER_H_
#define GANGWAY_RUNTIME_JDK_HOSTING_SIGNAL_OWNER_H_

#include <cstdint>

#include "runtime/thread/java_thread.h"
#include "runtime/vm/vm.h"

namespace gangway {

// The values are those of jdk.internal.misc.Signal.
enum class SignalAction : int8_t { kRefused = -1, kDefault = 0, kIgnore = 1, kCallJava = 2 };

struct SignalOwner : VmPart {
  static constexpr PartId kId = PartId::kSignalOwner;

  explicit SignalOwner(Vm& /*vm*/) {}

  // Gives the signal's former action, or kRefused. The library makes one call at a time. It is set
  // before the program runs.
  SignalAction (*set_action)(int number, SignalAction action) = nullptr;
};

// For a signal whose action is kCallJava: starts a thread that runs its handler.
void DispatchSignal(JavaThread& thread, int number);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_JDK_HOSTING_SIGNAL_OWNER_H_
