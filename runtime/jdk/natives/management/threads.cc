// The natives of ThreadMXBean that dump threads, find deadlocks and count threads. Nothing can be
// allocated while the world is stopped, so a dump first copies what it needs into roots, and makes
// its ThreadInfos afterwards. The bean is specified to know platform threads only.
#include "runtime/jdk/releases/threads.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string_view>
#include <utility>
#include <vector>

#include "gc/heap.h"
#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/lang/thread.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/thread_census.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The thread that holds what `state` is waiting for, or null. A lock names its owner, which may be
// a virtual thread. For a monitor, such a thread's carrier stands in, if it has one.
Object* OwnerOf(JavaThread& thread, const StoppedThreads& world, const ThreadState& state) {
  if (state.is_parked() && IsInstance(thread, state.obstacle, jdk::kOwnable))
    return GetField(thread, state.obstacle, jdk::kOwnableOwner);
  if (state.owner == ThreadState::kNobody) return nullptr;
  return GetRoot(thread, world.all()[state.owner].thread->identity.object_root);
}

// What one ThreadInfo will be made from.
struct ThreadRecord {
  enum Index : uint8_t { kThread, kLock, kOwner };

  void Take(JavaThread& thread, const StoppedThreads& world, const ThreadState& state, size_t depth,
            bool with_monitors) {
    // A carrier is shown as waiting for its virtual thread.
    const bool carries = state.carried != nullptr;
    for (Object* each : {state.object, carries ? state.carried : state.obstacle,
                         carries ? state.carried : OwnerOf(thread, world, state)})
      objects.Add(thread, each);
    status = static_cast<int32_t>(carries ? ThreadStatus::kWaiting : state.status);
    blocked_count = state.thread->waits.blocked_count;
    waited_count = state.thread->waits.waited_count;
    stack.Take(thread, depth, [&](Engine::FrameVisitor visit) { state.WalkFrames(visit); });
    if (!with_monitors) return;
    for (const ThreadState::HeldMonitor& held : state.monitors) {
      if (monitors.Add(thread, held.object))
        monitor_depths.push_back(held.frame < depth ? static_cast<int32_t>(held.frame) : -1);
    }
  }

  Object* NewInfo(JavaThread& thread) const {
    Class* object_class = thread.universe().object_class;
    Local trace(thread, stack.NewElements(thread));
    Local held(thread, trace ? monitors.ToArray(thread, object_class) : nullptr);
    Local owned(thread, held ? synchronizers.ToArray(thread, object_class) : nullptr);
    Local depths(thread, owned ? NewArray(thread, BasicType::kInt, held->length()) : nullptr);
    if (!depths) return nullptr;
    std::ranges::copy(monitor_depths, depths->elements<int32_t>());
    Local object(thread, objects.Get(thread, kThread));
    Local lock(thread, objects.Get(thread, kLock));
    Local owner(thread, objects.Get(thread, kOwner));
    constexpr int64_t kNotTimed = -1;
    return Construct(thread, jdk::kNewThreadInfoWithLocks, object, status, lock, owner,
                     blocked_count, kNotTimed, waited_count, kNotTimed, trace, held, depths, owned);
  }

  // By Index. It is incomplete for a thread that is not alive, or when out of memory.
  RootList objects;
  RootList monitors;
  std::vector<int32_t> monitor_depths;
  RootList synchronizers;
  StackSnapshot stack;
  int32_t status = 0;
  int64_t blocked_count = 0;
  int64_t waited_count = 0;
};

// A thread keeps no list of the java.util.concurrent locks that it owns, so they are found by
// walking the heap. The collection before the walk removes those that are unreachable.
bool FindSynchronizers(JavaThread& thread, const Class& ownable,
                       std::deque<ThreadRecord>& records) {
  thread.vm().heap().Collect(thread, "Thread Dump");
  // The walk is a second pause, which a call that is past its deadline must not begin.
  if (thread.ShouldGiveUpAllocating()) return ThrowTermination(thread);
  thread.vm().heap().ForEachObject(thread, [&](Object* object) {
    if (!thread.ClassOf(object).IsSubtypeOf(ownable)) return;
    Object* owner = GetField(thread, object, jdk::kOwnableOwner);
    for (ThreadRecord& record : records) {
      if (owner != nullptr && record.objects.Get(thread, ThreadRecord::kThread) == owner)
        record.synchronizers.Add(thread, object);
    }
  });
  return true;
}

// Null `ids` asks for all threads.
Object* Dump(JavaThread& thread, Handle ids, bool with_monitors, bool with_synchronizers,
             int32_t max_depth) {
  const Class* ownable = RequireClass(thread, jdk::kOwnable);
  if (ownable == nullptr) return nullptr;
  size_t depth = max_depth < 0 ? SIZE_MAX : max_depth;
  std::deque<ThreadRecord> records(ids ? ids->length() : 0);
  bool any_owns_lock = false;
  {
    StoppedThreads world(thread);
    for (const ThreadState& state : world.all()) {
      if (state.is_virtual) continue;
      any_owns_lock = any_owns_lock || state.thread->holds.owned_locks > 0;
      if (!ids) records.emplace_back().Take(thread, world, state, depth, with_monitors);
      auto id = GetField(thread, state.object, jdk::kThreadId);
      for (size_t i = 0; ids && i < records.size(); ++i) {
        if (ids->elements<int64_t>()[i] == id)
          records[i].Take(thread, world, state, depth, with_monitors);
      }
    }
  }
  if (with_synchronizers && any_owns_lock && !FindSynchronizers(thread, *ownable, records))
    return nullptr;
  return NewArrayFrom(
      thread, RequireClass(thread, jdk::kThreadInfo), records.size(), [&](size_t i) {
        return records[i].objects.size() <= ThreadRecord::kOwner ? nullptr
                                                                 : records[i].NewInfo(thread);
      });
}

void FillInfos(JavaThread& thread, Handle ids, int32_t max_depth, Handle result) {
  Object* infos = Dump(thread, ids, false, false, max_depth);
  const NoSafepointScope no_safepoint(thread);
  for (int32_t i = 0; infos != nullptr && i < infos->length(); ++i)
    SetElement(thread, *result, i, GetElement(thread, infos, i));
}

// Gives the threads that are on a cycle of waits, or null if there are none.
template <bool kWithSynchronizers>
Object* FindDeadlocks(JavaThread& thread) {
  RootList deadlocked;
  {
    StoppedThreads world(thread);
    auto on_monitor = [&](size_t i) { return world.all()[i].status == ThreadStatus::kBlocked; };
    auto is_virtual = [&](size_t i) { return world.all()[i].is_virtual; };
    for (const std::vector<size_t>& cycle : world.FindDeadlocks()) {
      if (std::ranges::any_of(cycle, is_virtual)) continue;
      if (!kWithSynchronizers && !std::ranges::all_of(cycle, on_monitor)) continue;
      for (size_t i : cycle) deadlocked.Add(thread, world.all()[i].object);
    }
  }
  return deadlocked.size() == 0 ? nullptr
                                : deadlocked.ToArray(thread, thread.universe().thread_class);
}

template <bool kDaemonsOnly>
int32_t CountThreads(JavaThread& thread) {
  int32_t count = 0;
  ForEachLiveThread(thread, [&](JavaThread& /*other*/, Object* object) {
    count += !kDaemonsOnly || SettingsOfThread(thread, object).is_daemon ? 1 : 0;
  });
  return count;
}

int32_t PeakThreads(JavaThread& thread) { return thread.vm().census().peak_live_threads(); }
int64_t StartedThreads(JavaThread& thread) { return thread.vm().census().threads_ever_live(); }
void ResetPeak(JavaThread& thread) { thread.vm().census().ResetPeak(); }

}  // namespace

NativeTable ThreadManagementNatives() {
  constexpr std::string_view kThreads = "sun/management/ThreadImpl";
  static constexpr NativeEntry kEntries[] = {
      Native<AllThreads>(kThreads, "getThreads", "()[Ljava/lang/Thread;"),
      Native<FillInfos>(kThreads, "getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V"),
      Native<Dump>(kThreads, "dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;"),
      Native<FindDeadlocks<false>>(kThreads, "findMonitorDeadlockedThreads0",
                                   "()[Ljava/lang/Thread;"),
      Native<FindDeadlocks<true>>(kThreads, "findDeadlockedThreads0", "()[Ljava/lang/Thread;"),
      Native<ResetPeak>(kThreads, "resetPeakThreadCount0", "()V"),
      NoOp(jdk::kVmManagementImpl, "isThreadContentionMonitoringEnabled", "()Z"),
      Native<CountThreads<false>>(jdk::kVmManagementImpl, "getLiveThreadCount", "()I"),
      Native<CountThreads<true>>(jdk::kVmManagementImpl, "getDaemonThreadCount", "()I"),
      Native<PeakThreads>(jdk::kVmManagementImpl, "getPeakThreadCount", "()I"),
      Native<StartedThreads>(jdk::kVmManagementImpl, "getTotalThreadCount", "()J"),
  };
  return kEntries;
}

}  // namespace gangway
