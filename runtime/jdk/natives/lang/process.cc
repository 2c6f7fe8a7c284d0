// The natives of Process, ProcessHandle and the environment. A guest knows its own process, and can
// neither start nor see any other.
#include <unistd.h>

#include <cstdint>
#include <string_view>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/exceptions.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/sandbox/system_calls.h"

namespace gangway {
namespace {

void RefuseStart(JavaThread& thread) {
  Throw(thread, jdk::kIOException, "Gangway does not support subprocesses");
}

void RefuseOthers(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        "Gangway does not support access to other processes");
}

int64_t CurrentPid(JavaThread& /*thread*/) { return getpid(); }

// A start time of 0 stands for unknown, and -1 for no such process.
int64_t StartTime(JavaThread& /*thread*/, int64_t pid) { return pid == getpid() ? 0 : -1; }

// Gives the bytes of each variable's name and then of its value.
Object* Environment(JavaThread& thread) {
  const std::vector<std::string> parts = VisibleEnvironment(thread);
  return NewArrayFrom(thread, &thread.universe().ArrayOfType(BasicType::kByte), parts.size(),
                      [&](size_t i) { return NewBytes(thread, parts[i]); });
}

}  // namespace

NativeTable ProcessNatives() {
  constexpr std::string_view kHandle = "java/lang/ProcessHandleImpl";
  static constexpr NativeEntry kEntries[] = {
      Native<Environment>("java/lang/ProcessEnvironment", "environ", "()[[B"),
      NoOp("java/lang/ProcessImpl", "init", "()V"),
      Native<RefuseStart>("java/lang/ProcessImpl", "start",
                          "([Ljava/lang/String;Ljava/util/Map;Ljava/lang/String;[Ljava/lang/"
                          "ProcessBuilder$Redirect;Z)Ljava/lang/Process;"),
      NoOp(kHandle, "initNative", "()V"),
      Native<CurrentPid>(kHandle, "getCurrentPid0", "()J"),
      Native<StartTime>(kHandle, "isAlive0", "(J)J"),
      Native<RefuseOthers>(kHandle, "parent0", "(JJ)J"),
      Native<RefuseOthers>(kHandle, "getProcessPids0", "(J[J[J[J)I"),
      NoOp("java/lang/ProcessHandleImpl$Info", "info0", "(J)V"),
  };
  return kEntries;
}

}  // namespace gangway
