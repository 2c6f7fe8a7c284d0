// The natives that report the processor time and the allocated bytes of each thread, and of all
// threads together. Another thread's figures are read with the world stopped.
#include <cstdint>
#include <ctime>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/object/fields.h"
#include "runtime/sandbox/restricted_calls.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr int64_t kUnknown = -1;

// Reads one figure of a thread.
using Gauge = int64_t (*)(const JavaThread& subject);

// A host's thread also works for the host and for other VMs, so only its calls into this VM count.
// Timing those takes system calls, and so begins only when the guest first asks.
void StartMetering(JavaThread& thread) {
  if (!thread.cpu.meters_host_calls) {
    ThreadList& threads = thread.vm().threads();
    threads.WhileStopped(thread, [&] { threads.MeterHostCalls(); });
  }
  thread.cpu.clock.Start();
}

template <int64_t (CpuClock::*kRead)() const>
int64_t Time(const JavaThread& subject) {
  return (subject.cpu.clock.*kRead)();
}

int64_t Allocated(const JavaThread& subject) {
  return static_cast<int64_t>(subject.allocated_bytes());
}

// The figure of every live thread, by its Thread.getId.
absl::flat_hash_map<int64_t, int64_t> ReadAll(JavaThread& thread, Gauge gauge) {
  absl::flat_hash_map<int64_t, int64_t> readings;
  thread.vm().threads().WhileStopped(thread, [&] {
    ForEachLiveThread(thread, [&](JavaThread& other, Object* object) {
      readings[GetField(thread, object, jdk::kThreadId)] = gauge(other);
    });
  });
  return readings;
}

// An `id` of zero stands for the current thread.
template <Gauge kGauge>
int64_t ReadOne(JavaThread& thread, int64_t id) {
  if (kGauge != Allocated) StartMetering(thread);
  if (id == 0) return kGauge(thread);
  return ReadAll(thread, kGauge).try_emplace(id, kUnknown).first->second;
}

template <Gauge kGauge>
void ReadMany(JavaThread& thread, Handle ids, Handle results) {
  if (kGauge != Allocated) StartMetering(thread);
  const auto readings = ReadAll(thread, kGauge);
  for (int32_t i = 0; i < ids->length(); ++i) {
    const auto found = readings.find(ids->elements<int64_t>()[i]);
    results->elements<int64_t>()[i] = found == readings.end() ? kUnknown : found->second;
  }
}

template <typename Count>
int64_t Total(JavaThread& thread, Gauge gauge, const std::atomic<Count>& of_ended_threads) {
  int64_t total = 0;
  thread.vm().threads().WhileStopped(thread, [&] {
    total = static_cast<int64_t>(of_ended_threads);
    ForEachLiveThread(thread,
                      [&](JavaThread& other, Object* /*object*/) { total += gauge(other); });
  });
  return total;
}

int64_t TotalAllocated(JavaThread& thread) {
  return Total(thread, Allocated, thread.vm().census().bytes_allocated_by_ended_threads());
}

// A guest that may not see the whole process's time gets the sum over its own threads.
int64_t ProcessTime(JavaThread& thread) {
  if (const std::optional<int64_t> nanos = VisibleProcessCpuNanos(thread)) return *nanos;
  StartMetering(thread);
  return Total(thread, Time<&CpuClock::TotalNanos>,
               thread.vm().census().cpu_nanos_of_ended_threads());
}

}  // namespace

NativeTable ThreadUsageNatives() {
  constexpr std::string_view kThreads = "sun/management/ThreadImpl";
  constexpr Gauge kTotalTime = Time<&CpuClock::TotalNanos>;
  constexpr Gauge kUserTime = Time<&CpuClock::UserNanos>;
  static constexpr NativeEntry kEntries[] = {
      Native<ReadOne<kTotalTime>>(kThreads, "getThreadTotalCpuTime0", "(J)J"),
      Native<ReadMany<kTotalTime>>(kThreads, "getThreadTotalCpuTime1", "([J[J)V"),
      Native<ReadOne<kUserTime>>(kThreads, "getThreadUserCpuTime0", "(J)J"),
      Native<ReadMany<kUserTime>>(kThreads, "getThreadUserCpuTime1", "([J[J)V"),
      Native<ReadOne<Allocated>>(kThreads, "getThreadAllocatedMemory0", "(J)J"),
      Native<ReadMany<Allocated>>(kThreads, "getThreadAllocatedMemory1", "([J[J)V"),
      Native<TotalAllocated>(kThreads, "getTotalThreadAllocatedMemory", "()J", jdk::kInSomeUpdates),
      Native<ProcessTime>("com/sun/management/internal/OperatingSystemImpl", "getProcessCpuTime0",
                          "()J"),
      // Measuring is never turned off here. The bean itself remembers whether the guest has
      // disabled it.
      Native<Always<true>>(jdk::kVmManagementImpl, "isThreadCpuTimeEnabled", "()Z"),
      Native<Always<true>>(jdk::kVmManagementImpl, "isThreadAllocatedMemoryEnabled", "()Z"),
      NoOp(kThreads, "setThreadCpuTimeEnabled0", "(Z)V"),
      NoOp(kThreads, "setThreadAllocatedMemoryEnabled0", "(Z)V"),
  };
  return kEntries;
}

}  // namespace gangway
