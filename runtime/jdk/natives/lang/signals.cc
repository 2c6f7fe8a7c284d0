// The natives of jdk.internal.misc.Signal, on which sun.misc.Signal is built. They leave all that
// touches the process to its SignalOwner, if it has one.
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstring>
#include <string>

#include "runtime/jdk/hosting/signal_owner.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/replaced_body.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"

namespace gangway {
namespace {

SignalOwner* RequireOwner(JavaThread& thread) {
  auto* owner = thread.vm().FindPart<SignalOwner>();
  if (owner != nullptr) return owner;
  // Libraries expect this exception, since `java -Xrs` refuses with it too.
  return Throw(thread, kIllegalArgumentException,
               "Signals belong to the host, so a guest can neither handle nor raise one");
}

int32_t FindSignal(JavaThread& thread, Handle name) {
  const std::string wanted = ToUtf8(thread, *name);
  // The C library has only one name for each of these.
  if (wanted == "IO") return SIGIO;
  if (wanted == "CLD") return SIGCHLD;
  for (int number = 1; number < NSIG; ++number) {
    if (const char* known = sigabbrev_np(number); known != nullptr && wanted == known)
      return number;
  }
  return -1;
}

int64_t SetAction(JavaThread& thread, int32_t number, int64_t action) {
  const SignalOwner* owner = RequireOwner(thread);
  if (owner == nullptr) return 0;
  return static_cast<int64_t>(owner->set_action(number, static_cast<SignalAction>(action)));
}

void Raise(JavaThread& thread, int32_t number) {
  if (RequireOwner(thread) != nullptr && kill(getpid(), number) != 0)
    Throw(thread, kInternalError, "The system refuses to raise the signal");
}

// As it boots, the library would register the handlers that run the shutdown hooks. Few programs
// use Signal, so that is put off until one does, and until then the owner runs the hooks itself. A
// program that replaces one of those handlers thus gets it back, and may call it or restore it.
Slot InitializeSignal(JavaThread& thread, Slot* arguments, const void* initializer) {
  RunReplacedBody(thread, arguments, initializer);
  if (thread.has_exception() || thread.vm().FindPart<SignalOwner>() == nullptr) return {};
  const Method* set_up = RequireMethod(thread, jdk::kTerminatorSetUp);
  return set_up == nullptr ? Slot{} : RunReplacedBody(thread, arguments, set_up);
}

}  // namespace

void DispatchSignal(JavaThread& thread, int number) { Call(thread, jdk::kSignalDispatch, number); }

NativeTable SignalNatives() {
  static constexpr NativeEntry kEntries[] = {
      NoOp(jdk::kTerminator, "setup", "()V"),
      {jdk::kSignal, "<clinit>", "()V", InitializeSignal, nullptr},
      Native<FindSignal>(jdk::kSignal, "findSignal0", "(Ljava/lang/String;)I"),
      Native<SetAction>(jdk::kSignal, "handle0", "(IJ)J"),
      Native<Raise>(jdk::kSignal, "raise0", "(I)V"),
  };
  return kEntries;
}

}  // namespace gangway
