// ThreadMXBean: the processor time and the allocation of each thread.
#include <cstdint>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "runtime/natives/lang/thread.h"
#include "runtime/natives/native.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr int64_t kUnknown = -1;

using Gauge = int64_t (*)(JavaThread& self, const JavaThread& subject);

// A task borrows the OS thread that resumes it, so it can only time itself, and with that thread's
// clock.
template <int64_t (CpuClock::*kRead)() const>
int64_t Time(JavaThread& self, const JavaThread& subject) {
  if (&subject == &self) return (CpuClock::OfCaller().*kRead)();
  return subject.task != nullptr ? kUnknown : (subject.cpu_clock.*kRead)();
}

int64_t Allocated(JavaThread& /*self*/, const JavaThread& subject) {
  return static_cast<int64_t>(subject.allocated_bytes());
}

// By Thread.getId.
absl::flat_hash_map<int64_t, int64_t> ReadAll(JavaThread& thread, Gauge gauge) {
  absl::flat_hash_map<int64_t, int64_t> readings;
  thread.vm().threads().WhileStopped(thread, [&] {
    ForEachLiveThread(thread, [&](JavaThread& other, Object* object) {
      readings[GetField<int64_t>(thread, object, "tid")] = gauge(thread, other);
    });
  });
  return readings;
}

// Zero stands for the current thread.
template <Gauge kGauge>
int64_t ReadOne(JavaThread& thread, int64_t id) {
  if (id == 0) return kGauge(thread, thread);
  return ReadAll(thread, kGauge).try_emplace(id, kUnknown).first->second;
}

template <Gauge kGauge>
void ReadMany(JavaThread& thread, Handle ids, Handle results) {
  const auto readings = ReadAll(thread, kGauge);
  for (int32_t i = 0; i < ids->length(); ++i) {
    const auto found = readings.find(ids->elements<int64_t>()[i]);
    results->elements<int64_t>()[i] = found == readings.end() ? kUnknown : found->second;
  }
}

int64_t TotalAllocated(JavaThread& thread) {
  uint64_t total = 0;
  thread.vm().threads().WhileStopped(thread, [&] {
    total = thread.vm().starter().allocated_by_ended_threads;
    ForEachLiveThread(
        thread, [&](JavaThread& other, Object* /*object*/) { total += other.allocated_bytes(); });
  });
  return static_cast<int64_t>(total);
}

bool Yes(JavaThread& /*thread*/) { return true; }

}  // namespace

NativeTable ThreadUsageNatives() {
  constexpr std::string_view kThreads = "sun/management/ThreadImpl";
  constexpr std::string_view kVm = "sun/management/VMManagementImpl";
  constexpr Gauge kTotalTime = Time<&CpuClock::TotalNanos>;
  constexpr Gauge kUserTime = Time<&CpuClock::UserNanos>;
  static constexpr NativeEntry kEntries[] = {
      Native<ReadOne<kTotalTime>>(kThreads, "getThreadTotalCpuTime0", "(J)J"),
      Native<ReadMany<kTotalTime>>(kThreads, "getThreadTotalCpuTime1", "([J[J)V"),
      Native<ReadOne<kUserTime>>(kThreads, "getThreadUserCpuTime0", "(J)J"),
      Native<ReadMany<kUserTime>>(kThreads, "getThreadUserCpuTime1", "([J[J)V"),
      Native<ReadOne<Allocated>>(kThreads, "getThreadAllocatedMemory0", "(J)J"),
      Native<ReadMany<Allocated>>(kThreads, "getThreadAllocatedMemory1", "([J[J)V"),
      Native<TotalAllocated>(kThreads, "getTotalThreadAllocatedMemory", "()J"),
      // The bean keeps these switches itself.
      Native<Yes>(kVm, "isThreadCpuTimeEnabled", "()Z"),
      Native<Yes>(kVm, "isThreadAllocatedMemoryEnabled", "()Z"),
      NoOp(kThreads, "setThreadCpuTimeEnabled0", "(Z)V"),
      NoOp(kThreads, "setThreadAllocatedMemoryEnabled0", "(Z)V"),
  };
  return kEntries;
}

}  // namespace gangway
