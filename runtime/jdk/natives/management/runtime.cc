// The natives of the management beans of the runtime, of class loading and of the operating system.
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string_view>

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

template <int kMajor>
Object* Version(JavaThread& thread) {
  return NewString(thread, Cat(kMajor, ".0"));
}

// Called as VMManagementImpl is initialised. The optional features that are not set here are
// reported as unsupported.
void DeclareSupport(JavaThread& thread) {
  for (const auto feature :
       {jdk::kVmManagementImplHasOwnCpuTime, jdk::kVmManagementImplHasOtherCpuTime,
        jdk::kVmManagementImplHasAllocatedBytes, jdk::kVmManagementImplHasHeldMonitors,
        jdk::kVmManagementImplHasHeldSynchronizers}) {
    SetStatic(thread, feature, true);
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

Object* NoFlags(JavaThread& thread) { return NewStringArray(thread, {}); }

void RefuseDump(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException, "A guest cannot dump the heap; its host can");
}

}  // namespace

NativeTable RuntimeManagementNatives() {
  constexpr std::string_view kSystem = "com/sun/management/internal/OperatingSystemImpl";
  constexpr std::string_view kFlag = "com/sun/management/internal/Flag";
  static constexpr NativeEntry kEntries[] = {
      Native<Version<3>>(jdk::kVmManagementImpl, "getVersion0", "()Ljava/lang/String;",
                         jdk::kOnlyIn17),
      Native<Version<4>>(jdk::kVmManagementImpl, "getVersion0", "()Ljava/lang/String;",
                         jdk::kOnlyIn25),
      Native<DeclareSupport>(jdk::kVmManagementImpl, "initOptionalSupportFields", "()V"),
      Native<TotalClasses>(jdk::kVmManagementImpl, "getTotalClassCount", "()J"),
      Native<UnloadedClasses>(jdk::kVmManagementImpl, "getUnloadedClassCount", "()J"),
      Native<ProcessId>(jdk::kVmManagementImpl, "getProcessId", "()I"),
      Native<RuntimeArguments>(jdk::kVmManagementImpl, "getVmArguments0", "()[Ljava/lang/String;"),
      Native<StartTime>(jdk::kVmManagementImpl, "getStartupTime", "()J"),
      Native<Uptime>(jdk::kVmManagementImpl, "getUptime0", "()J"),
      Native<Processors>(jdk::kVmManagementImpl, "getAvailableProcessors", "()I"),
      // What is logged is for the host to choose.
      Native<LogsCollections>(jdk::kVmManagementImpl, "getVerboseGC", "()Z"),
      NoOp(jdk::kVmManagementImpl, "getVerboseClass", "()Z"),
      NoOp(jdk::kMemoryImpl, "setVerboseGC", "(Z)V"),
      NoOp("sun/management/ClassLoadingImpl", "setVerboseClass", "(Z)V"),
      NoOp(kSystem, "initialize0", "()V"),
      Native<CommittedBytes>(kSystem, "getCommittedVirtualMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::freeram>>(kSystem, "getFreeMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::totalram>>(kSystem, "getTotalMemorySize0", "()J"),
      Native<SystemBytes<&sysinfo::freeswap>>(kSystem, "getFreeSwapSpaceSize0", "()J"),
      Native<SystemBytes<&sysinfo::totalswap>>(kSystem, "getTotalSwapSpaceSize0", "()J"),
      Native<MaxOpenFiles>(kSystem, "getMaxFileDescriptorCount0", "()J"),
      // The beans specify -1 for a figure that is not available.
      Native<Always<int64_t{-1}>>(kSystem, "getOpenFileDescriptorCount0", "()J"),
      Native<Always<-1.0>>(kSystem, "getProcessCpuLoad0", "()D"),
      Native<Always<-1.0>>(kSystem, "getCpuLoad0", "()D"),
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
