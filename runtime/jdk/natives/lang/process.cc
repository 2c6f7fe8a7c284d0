// A guest knows its own process, and can neither start nor see any other.
#include <unistd.h>

#include <cstdint>
#include <string_view>

#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

void RefuseStart(JavaThread& thread) {
  Throw(thread, "java/io/IOException", "Gangway does not support subprocesses");
}

void RefuseOthers(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        "Gangway does not support access to other processes");
}

int64_t CurrentPid(JavaThread& /*thread*/) { return getpid(); }

// A start time of 0 stands for unknown, and -1 for no such process.
int64_t StartTime(JavaThread& /*thread*/, int64_t pid) { return pid == getpid() ? 0 : -1; }

}  // namespace

NativeTable ProcessNatives() {
  constexpr std::string_view kHandle = "java/lang/ProcessHandleImpl";
  static constexpr NativeEntry kEntries[] = {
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
