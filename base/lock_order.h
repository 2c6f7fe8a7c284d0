// The order in which locks are taken, which rules out deadlock among them.
//
// Every lock has a rank from the list below. A thread may wait for a lock only if that comes later
// in the list than every lock that it holds, so it never holds two of one rank. TryLock cannot
// wait, and is exempt. A checked build tests this at each acquisition, whether or not another
// thread is there to deadlock with.
#ifndef GANGWAY_BASE_LOCK_ORDER_H_
#define GANGWAY_BASE_LOCK_ORDER_H_

#include <cstdint>

namespace gangway {

// clang-format off
#define GW_LOCK_RANKS(V) \
  /* Held while the thread is stopped, to write a report. */ \
  V(ReportFiles) \
  /* The C API. */ \
  V(HostThreads) V(HostThread) V(Embedding) V(HostFunctions) V(PendingCall) \
  V(Timer) \
  /* Management, metadata, monitors and files. */ \
  V(PoolBeans) V(LiveBytesLevel) V(Metadata) V(CompileQueue) V(CompiledCode) V(CompilerThreads) \
  V(MonitorBucket) V(KeptJars) V(Subprocesses) \
  V(FileTable) V(Reactor) V(NameLookUps) V(KnownNames) \
  V(SharedFiles) V(ClassFileClaims) V(ClassFilePool) \
  /* Reporting, which a pause and the unloading of classes do. */ \
  V(Service) V(GcHistory) \
  /* Finding a thread, and then waking it. */ \
  V(ThreadList) V(WaitQueue) V(Task) V(TaskHolders) V(OsThreads) \
  /* Memory outside the heap. */ \
  V(SavedStreams) V(Handles) V(Metaspace) V(OffHeap) \
  /* The heap. A barrier may take these, so they follow all under which a field is read. */ \
  V(Mutators) V(G1Cycle) V(G1Allocation) V(ForwardingTable) V(ConcurrentHeap) \
  V(PausePermit) V(GcLocker) V(Breakpoints) V(CopySpace) \
  /* The collectors' threads and their shared lists. */ \
  V(SuspendibleSet) V(BackgroundThread) V(WorkGang) V(WorkerBarrier) V(DiscoveredReferences) \
  V(RememberedSet) V(TaskQueue) V(PointerQueue) V(Roots) V(RegionTable) \
  /* Any thread may begin to count its time. */ \
  V(CpuAccount) \
  /* Any operator new may take it. */ \
  V(EmergencyReserve)
// clang-format on

enum class LockRank : uint8_t {
#define GW_DECLARE(name) k##name,
  GW_LOCK_RANKS(GW_DECLARE)
#undef GW_DECLARE
};

// The locks that the calling OS thread holds. Only a checked build keeps this record.
namespace held_locks {

// Aborts if waiting for a lock of this rank would break the order.
void CheckMayWaitFor(LockRank rank);
void Add(const void* lock, LockRank rank);
void Remove(const void* lock);
bool Contains(const void* lock);
// Aborts if the thread holds any lock, since it is about to reach a safepoint. Another thread may
// wait for that lock without counting as stopped, and the pause would then never begin.
void CheckNoneAtSafepoint();
void ForgetAll();

}  // namespace held_locks
}  // namespace gangway

#endif  // GANGWAY_BASE_LOCK_ORDER_H_
