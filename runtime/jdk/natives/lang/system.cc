#include "runtime/jdk/natives/lang/system.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "gc/heap.h"
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/object/fields.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/permissions.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The three fields are final, so the library cannot set them itself.
void SetIn(JavaThread& thread, Handle stream) { SetStatic(thread, jdk::kSystemIn, *stream); }
void SetOut(JavaThread& thread, Handle stream) { SetStatic(thread, jdk::kSystemOut, *stream); }
void SetErr(JavaThread& thread, Handle stream) { SetStatic(thread, jdk::kSystemErr, *stream); }

int64_t Millis(JavaThread& /*thread*/) { return CurrentTimeMillis(); }

int64_t NanoTime(JavaThread& /*thread*/) {
  return TimeSinceEpoch<std::chrono::steady_clock, std::chrono::nanoseconds>();
}

// The nanoseconds from a given second of the epoch until now, or -1 if that is too far from now.
int64_t NanoTimeAdjustment(JavaThread& /*thread*/, int64_t seconds) {
  constexpr int64_t kNanos = 1'000'000'000;
  constexpr int64_t kFarthest = int64_t{1} << 32;
  int64_t now = TimeSinceEpoch<std::chrono::system_clock, std::chrono::nanoseconds>();
  if (seconds <= now / kNanos - kFarthest || seconds >= now / kNanos + kFarthest) return -1;
  return now - seconds * kNanos;
}

int64_t FreeMemory(JavaThread& thread) {
  gc::HeapUsage usage = thread.vm().heap().Usage();
  return static_cast<int64_t>(usage.committed - std::min(usage.used, usage.committed));
}
int64_t TotalMemory(JavaThread& thread) {
  return static_cast<int64_t>(thread.vm().heap().Usage().committed);
}
int64_t MaxMemory(JavaThread& thread) {
  return static_cast<int64_t>(thread.vm().heap().Usage().max);
}

// An untrusted guest gets short pauses, since one long pause would hold every call from the host
// past its deadline.
void Collect(JavaThread& thread) {
  constexpr const char* kCause = "System.gc()";
  const Options& options = thread.vm().options();
  if (options.ignores_explicit_gc) return;
  if (thread.vm().Part<Permissions>().Has(Permission::kTrusted) &&
      !options.explicit_gc_is_concurrent) {
    thread.heap->Collect(thread, kCause);
  } else {
    thread.heap->CollectInShortPauses(thread, kCause);
  }
}

// Exit terminates every thread, so this one waits for its own termination and then unwinds.
void Halt(JavaThread& thread, int32_t code) {
  thread.vm().Exit(code);
  while (thread.Block()) {
  }
}

}  // namespace

int AvailableProcessors(const Vm& vm) {
  if (const uint32_t count = vm.options().active_processors) return static_cast<int>(count);
  cpu_set_t set;
  return sched_getaffinity(0, sizeof(set), &set) == 0
             ? CPU_COUNT(&set)
             : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

int32_t Processors(JavaThread& thread) { return AvailableProcessors(thread.vm()); }

// A guest that is not trusted learns nothing here that its system properties do not tell it.
Object* RuntimeArguments(JavaThread& thread) {
  if (thread.vm().Part<Permissions>().Has(Permission::kTrusted))
    return NewStringArray(thread, thread.vm().options().arguments);
  std::vector<std::string> arguments;
  for (const auto& [name, value] : thread.vm().options().properties)
    arguments.push_back(Cat("-D", name, "=", value));
  return NewStringArray(thread, arguments);
}

NativeTable SystemNatives() {
  constexpr std::string_view kSystem = jdk::kSystem;
  constexpr std::string_view kRuntime = "java/lang/Runtime";
  constexpr std::string_view kVm = jdk::kVM;
  constexpr std::string_view kCds = "jdk/internal/misc/CDS";
  constexpr std::string_view kCounter = "jdk/internal/perf/PerfCounter";
  static constexpr NativeEntry kEntries[] = {
      Native<SetIn>(kSystem, "setIn0", "(Ljava/io/InputStream;)V"),
      Native<SetOut>(kSystem, "setOut0", "(Ljava/io/PrintStream;)V"),
      Native<SetErr>(kSystem, "setErr0", "(Ljava/io/PrintStream;)V"),
      Leaf<Millis>(kSystem, "currentTimeMillis", "()J"),
      Leaf<NanoTime>(kSystem, "nanoTime", "()J"),
      Native<Processors>(kRuntime, "availableProcessors", "()I"),
      Native<FreeMemory>(kRuntime, "freeMemory", "()J"),
      Native<TotalMemory>(kRuntime, "totalMemory", "()J"),
      Native<MaxMemory>(kRuntime, "maxMemory", "()J"),
      Native<Collect>(kRuntime, "gc", "()V"),
      NoOp("java/lang/Shutdown", "beforeHalt", "()V"),
      Native<Halt>("java/lang/Shutdown", "halt0", "(I)V"),
      NoOp(kVm, "initialize", "()V"),
      Leaf<NanoTimeAdjustment>(kVm, "getNanoTimeAdjustment", "(J)J"),
      Native<RuntimeArguments>(kVm, "getRuntimeArguments", "()[Ljava/lang/String;"),
      // The library would take the default for the user's choice, and a folder that the guest may
      // not read for a missing one. WarnOfMissingTemporaryFolder does the job.
      NoOp("jdk/internal/util/SystemProps", "isBadIoTmpdir", "()Z", jdk::kOnlyIn25),
      // RMI would otherwise force a collection every hour. An age of zero says that none is due.
      NoOp("sun/rmi/transport/GC", "maxObjectInspectionAge", "()J"),
      // There is no class data archive.
      NoOp(kCds, "isDumpingClassList0", "()Z", jdk::kOnlyIn17),
      NoOp(kCds, "isDumpingArchive0", "()Z", jdk::kOnlyIn17),
      NoOp(kCds, "isSharingEnabled0", "()Z", jdk::kOnlyIn17),
      NoOp(kCds, "getCDSConfigStatus", "()I", jdk::kOnlyIn25),
      NoOp(kCds, "needsClassInitBarrier0", "(Ljava/lang/Class;)Z", jdk::kOnlyIn25),
      NoOp(kCds, "initializeFromArchive", "(Ljava/lang/Class;)V"),
      NoOp(kCds, "getRandomSeedForDumping", "()J"),
      // Only jstat would read these counters, which otherwise live in native memory.
      NoOp(kCounter, "<clinit>", "()V"),
      NoOp(kCounter, "<init>", "(Ljava/lang/String;I)V"),
      NoOp(kCounter, "get", "()J"),
      NoOp(kCounter, "set", "(J)V"),
      NoOp(kCounter, "add", "(J)V"),
  };
  return kEntries;
}

}  // namespace gangway
