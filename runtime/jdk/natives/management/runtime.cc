// The beans of the runtime, of class loading and of the operating system.
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "runtime/jdk/by_name.h"
#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/lang/system.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/sandbox/file_table.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kVm = "sun/management/VMManagementImpl";

Object* Version(JavaThread& thread) { return NewString(thread, "3.0"); }

void DeclareSupport(JavaThread& thread) {
  const Class* type = RequireBootClass(thread, kVm);
  if (type == nullptr) return;
  for (const char* feature :
       {"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport", "threadAllocatedMemorySupport",
        "objectMonitorUsageSupport", "synchronizerUsageSupport"}) {
    SetStatic<bool>(thread, *type, feature, true);
  }
}

int64_t UnloadedClasses(JavaThread& thread) { return thread.vm().unloaded_classes; }

int64_t TotalClasses(JavaThread& thread) {
  UnloadClasses(thread);
  int64_t count = UnloadedClasses(thread);
  ForEachClass(thread,
               [&](const Class& type) { count += type.is_array() || type.is_primitive() ? 0 : 1; });
  return count;
}

int64_t Uptime(JavaThread& thread) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() -
                                                               thread.vm().created)
      .count();
}

int64_t StartTime(JavaThread& thread) { return CurrentTimeMillis() - Uptime(thread); }

bool LogsCollections(JavaThread& thread) {
  return thread.vm().options().heap.log_level != gc::LogLevel::kOff;
}

int32_t ProcessId(JavaThread& /*thread*/) { return getpid(); }

int64_t CommittedBytes(JavaThread& thread) {
  return static_cast<int64_t>(thread.vm().memory().committed());
}

template <auto kField>
int64_t SystemBytes(JavaThread& /*thread*/) {
  struct sysinfo info{};
  sysinfo(&info);
  return static_cast<int64_t>(info.*kField * info.mem_unit);
}

int64_t MaxOpenFiles(JavaThread& thread) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int64_t>(
      std::min<size_t>(limit.rlim_cur, thread.vm().Part<FileTable>().max_open()));
}

// What the beans specify for a figure that is not available.
template <typename T>
T Unavailable(JavaThread& /*thread*/) {
  return -1;
}

Object* NoFlags(JavaThread& thread) { return NewStringArray(thread, {}); }

void RefuseDump(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException, "A guest cannot dump the heap; its host can");
}

}  // namespace

NativeTable RuntimeManagementNatives() {
  constexpr std::string_view kSystem = "com/sun/management/internal/OperatingSystemImpl";
  constexpr std::string_view kFlag = "com/sun/management/internal/Flag";
  static constexpr NativeEntry kEntries[] = {
      Native<Version>(kVm, "getVersion0", "()Ljava/lang/String;"),
      Native<DeclareSupport>(kVm, "initOptionalSupportFields", "()V"),
      Native<TotalClasses>(kVm, "getTotalClassCount", "()J"),
      Native<UnloadedClasses>(kVm, "getUnloadedClassCount", "()J"),
      Native<ProcessId>(kVm, "getProcessId", "()I"),
      Native<RuntimeArguments>(kVm, "getVmArguments0", "()[Ljava/lang/String;"),
      Native<StartTime>(kVm, "getStartupTime", "()J"),
      Native<Uptime>(kVm, "getUptime0", "()J"),
      Native<Processors>(kVm, "getAvailableProcessors", "()I"),
      // What is logged is for the host to choose.
      Native<LogsCollections>(kVm, "getVerboseGC", "()Z"),
      NoOp(kVm, "getVerboseClass", "()Z"),
      NoOp("sun/management/MemoryImpl", "setVerboseGC", "(Z)V"),
      NoOp("sun/management/ClassLoadingImpl", "setVerboseClass", "(Z)V"),
      NoOp(kSystem, "initialize0", "()V"),
      Native<CommittedBytes>(kSystem, "getCommittedVirtualMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::freeram>>(kSystem, "getFreeMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::totalram>>(kSystem, "getTotalMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::freeswap>>(kSystem, "getFreeSwapSpaceSize0", "()J"),
      Native<SystemBytes<&sysinfo::totalswap>>(kSystem, "getTotalSwapSpaceSize0", "()J"),
      Native<MaxOpenFiles>(kSystem, "getMaxFileDescriptorCount0", "()J"),
      Native<Unavailable<int64_t>>(kSystem, "getOpenFileDescriptorCount0", "()J"),
      Native<Unavailable<double>>(kSystem, "getProcessCpuLoad0", "()D"),
      Native<Unavailable<double>>(kSystem, "getCpuLoad0", "()D"),
      // The figures above are the machine's, never a container's.
      NoOp("jdk/internal/platform/CgroupMetrics", "isUseContainerSupport", "()Z"),
      // None of HotSpot's flags exists, so asking for one is an IllegalArgumentException.
      NoOp(kFlag, "initialize", "()V"),
      NoOp(kFlag, "getInternalFlagCount", "()I"),
      NoOp(kFlag, "getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I"),
      Native<NoFlags>(kFlag, "getAllFlagNames", "()[Ljava/lang/String;"),
      Native<RefuseDump>("com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0",
                         "(Ljava/lang/String;Z)V"),
  };
  return kEntries;
}

}  // namespace gangway
