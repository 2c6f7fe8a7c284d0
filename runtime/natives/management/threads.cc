// ThreadMXBean: dumps, deadlocks, counts and the current thread's processor time.
#include <sys/resource.h>

#include <cstdint>
#include <ctime>
#include <deque>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "gc/heap.h"
#include "runtime/calls.h"
#include "runtime/link/class_loading.h"
#include "runtime/natives/lang/stack_traces.h"
#include "runtime/natives/lang/thread.h"
#include "runtime/natives/native.h"
#include "runtime/natives/results.h"
#include "runtime/object/allocation.h"
#include "runtime/object/fields.h"
#include "runtime/thread/lifecycle.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

constexpr std::string_view kInfo = "java/lang/management/ThreadInfo";
constexpr std::string_view kOwnable = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

// What a thread waits for, and the java.lang.Thread that has it.
struct Wait {
  Object* lock = nullptr;
  Object* owner = nullptr;
};

// A view of all threads, while the world is stopped.
class StoppedThreads {
 public:
  StoppedThreads(JavaThread& thread, const Class& ownable) : thread_(thread), ownable_(ownable) {
    thread.vm().threads().StopTheWorld(&thread);
    ForEachLiveThread(thread, [&](JavaThread& other, Object* object) {
      threads_.emplace_back(&other, object);
      // A monitor stays on the lock stack of a thread that waits in it.
      Object* awaited = GetRoot(thread, other.monitor_root);
      for (const JavaThread::HeldLock& held : other.locks) {
        if (held.object != awaited) monitor_owners_[held.object] = object;
      }
    });
  }
  StoppedThreads(const StoppedThreads&) = delete;
  StoppedThreads& operator=(const StoppedThreads&) = delete;
  ~StoppedThreads() { thread_.vm().threads().ResumeTheWorld(&thread_); }

  const std::vector<std::pair<JavaThread*, Object*>>& all() const { return threads_; }

  ThreadStatus StatusOf(Object* object) const {
    return static_cast<ThreadStatus>(
        GetField<int32_t>(thread_, object, thread_.fields().thread_status));
  }

  Wait WaitOf(const JavaThread& target, Object* object) const {
    ThreadStatus status = StatusOf(object);
    if (status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked) {
      Object* blocker = GetField<Object*>(thread_, object, "parkBlocker");
      bool ownable = blocker != nullptr && thread_.ClassOf(blocker).IsSubtypeOf(ownable_);
      return {blocker,
              ownable ? GetField<Object*>(thread_, blocker, "exclusiveOwnerThread") : nullptr};
    }
    Object* monitor = GetRoot(thread_, target.monitor_root);
    auto owner = monitor_owners_.find(monitor);
    return {monitor, owner == monitor_owners_.end() ? nullptr : owner->second};
  }

 private:
  JavaThread& thread_;
  const Class& ownable_;
  std::vector<std::pair<JavaThread*, Object*>> threads_;
  std::map<Object*, Object*> monitor_owners_;
};

struct ThreadRecord {
  enum Index : uint8_t { kThread, kLock, kOwner };

  void Take(JavaThread& thread, const StoppedThreads& world, JavaThread& target, Object* object,
            size_t depth, bool with_monitors) {
    Wait wait = world.WaitOf(target, object);
    for (Object* each : {object, wait.lock, wait.owner}) objects.Add(thread, each);
    status = static_cast<int32_t>(world.StatusOf(object));
    blocked_count = target.blocked_count;
    waited_count = target.waited_count;
    stack.Take(thread, target, depth);
    for (auto held = target.locks.rbegin(); with_monitors && held != target.locks.rend(); ++held) {
      if (held->outermost && held->object != wait.lock) monitors.Add(thread, held->object);
    }
  }

  Object* NewInfo(JavaThread& thread) const {
    Class* object_class = thread.universe().object_class;
    Local trace(thread, stack.NewElements(thread));
    Local held(thread, trace ? monitors.ToArray(thread, object_class) : nullptr);
    Local owned(thread, held ? synchronizers.ToArray(thread, object_class) : nullptr);
    Local depths(thread, owned ? NewArray(thread, BasicType::kInt, held->length()) : nullptr);
    if (!depths) return nullptr;
    // The lock stack does not say which frame took a monitor.
    std::fill_n(depths->elements<int32_t>(), depths->length(), -1);
    Local object(thread, objects.Get(thread, kThread));
    Local lock(thread, objects.Get(thread, kLock));
    Local owner(thread, objects.Get(thread, kOwner));
    constexpr int64_t kNotTimed = -1;
    return Construct(thread, kInfo,
                     "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/"
                     "StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                     object, status, lock, owner, blocked_count, kNotTimed, waited_count, kNotTimed,
                     trace, held, depths, owned);
  }

  RootList objects;  // Empty for a thread that is not alive.
  RootList monitors;
  RootList synchronizers;
  StackSnapshot stack;
  int32_t status = 0;
  int64_t blocked_count = 0;
  int64_t waited_count = 0;
};

// Only the heap knows which synchronizers a thread owns.
void FindSynchronizers(JavaThread& thread, const Class& ownable,
                       std::deque<ThreadRecord>& records) {
  thread.vm().heap().Collect(thread, "Thread Dump");
  thread.vm().heap().ForEachObject(thread, [&](Object* object) {
    if (!thread.ClassOf(object).IsSubtypeOf(ownable)) return;
    Object* owner = GetField<Object*>(thread, object, "exclusiveOwnerThread");
    for (ThreadRecord& record : records) {
      if (owner != nullptr && record.objects.Get(thread, ThreadRecord::kThread) == owner)
        record.synchronizers.Add(thread, object);
    }
  });
}

// Null `ids` asks for all threads.
Object* Dump(JavaThread& thread, Handle ids, bool with_monitors, bool with_synchronizers,
             int32_t max_depth) {
  const Class* ownable = RequireBootClass(thread, kOwnable);
  if (ownable == nullptr) return nullptr;
  size_t depth = max_depth < 0 ? SIZE_MAX : max_depth;
  std::deque<ThreadRecord> records(ids ? ids->length() : 0);
  {
    StoppedThreads world(thread, *ownable);
    for (auto [target, object] : world.all()) {
      if (!ids) records.emplace_back().Take(thread, world, *target, object, depth, with_monitors);
      auto id = GetField<int64_t>(thread, object, "tid");
      for (size_t i = 0; ids && i < records.size(); ++i) {
        if (ids->elements<int64_t>()[i] == id)
          records[i].Take(thread, world, *target, object, depth, with_monitors);
      }
    }
  }
  if (with_synchronizers) FindSynchronizers(thread, *ownable, records);
  return NewArrayFrom(thread, RequireBootClass(thread, kInfo), records.size(), [&](size_t i) {
    return records[i].objects.size() == 0 ? nullptr : records[i].NewInfo(thread);
  });
}

void FillInfos(JavaThread& thread, Handle ids, int32_t max_depth, Handle result) {
  Object* infos = Dump(thread, ids, false, false, max_depth);
  for (int32_t i = 0; infos != nullptr && i < infos->length(); ++i)
    SetElement(thread, *result, i, GetElement(thread, infos, i));
}

// The threads on a cycle of waits; null for none.
template <bool kWithSynchronizers>
Object* FindDeadlocks(JavaThread& thread) {
  const Class* ownable = RequireBootClass(thread, kOwnable);
  if (ownable == nullptr) return nullptr;
  RootList deadlocked;
  {
    StoppedThreads world(thread, *ownable);
    std::map<Object*, Object*> waits_for;
    for (auto [target, object] : world.all()) {
      ThreadStatus status = world.StatusOf(object);
      bool parked = status == ThreadStatus::kParked || status == ThreadStatus::kTimedParked;
      if (status == ThreadStatus::kBlocked || (kWithSynchronizers && parked))
        waits_for[object] = world.WaitOf(*target, object).owner;
    }
    for (auto [target, object] : world.all()) {
      auto step = waits_for.find(object);
      for (size_t left = waits_for.size();
           left > 0 && step != waits_for.end() && step->second != object; --left)
        step = waits_for.find(step->second);
      if (step != waits_for.end() && step->second == object) deadlocked.Add(thread, object);
    }
  }
  return deadlocked.size() == 0 ? nullptr
                                : deadlocked.ToArray(thread, thread.universe().thread_class);
}

template <bool kDaemonsOnly>
int32_t CountThreads(JavaThread& thread) {
  int32_t count = 0;
  ForEachLiveThread(thread, [&](JavaThread& /*other*/, Object* object) {
    count += !kDaemonsOnly || GetField<bool>(thread, object, "daemon") ? 1 : 0;
  });
  return count;
}

int32_t PeakThreads(JavaThread& thread) { return thread.vm().starter().peak_threads; }
int64_t StartedThreads(JavaThread& thread) { return thread.vm().starter().total_threads; }
void ResetPeak(JavaThread& thread) {
  thread.vm().starter().peak_threads = thread.vm().starter().live_threads.load();
}

// Only the current thread can be asked for, since a Java thread may move between OS threads.
int64_t ProcessorTime(JavaThread& /*thread*/) {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

int64_t UserTime(JavaThread& /*thread*/) {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_utime.tv_sec * 1'000'000'000 + usage.ru_utime.tv_usec * 1000;
}

bool IsTimeEnabled(JavaThread& /*thread*/) { return true; }

}  // namespace

NativeTable ThreadManagementNatives() {
  constexpr std::string_view kThreads = "sun/management/ThreadImpl";
  constexpr std::string_view kVm = "sun/management/VMManagementImpl";
  static constexpr NativeEntry kEntries[] = {
      Native<AllThreads>(kThreads, "getThreads", "()[Ljava/lang/Thread;"),
      Native<FillInfos>(kThreads, "getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V"),
      Native<Dump>(kThreads, "dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;"),
      Native<FindDeadlocks<false>>(kThreads, "findMonitorDeadlockedThreads0",
                                   "()[Ljava/lang/Thread;"),
      Native<FindDeadlocks<true>>(kThreads, "findDeadlockedThreads0", "()[Ljava/lang/Thread;"),
      Native<ResetPeak>(kThreads, "resetPeakThreadCount0", "()V"),
      Native<ProcessorTime>(kThreads, "getThreadTotalCpuTime0", "(J)J"),
      Native<UserTime>(kThreads, "getThreadUserCpuTime0", "(J)J"),
      // The bean keeps this switch itself.
      NoOp(kThreads, "setThreadCpuTimeEnabled0", "(Z)V"),
      Native<IsTimeEnabled>(kVm, "isThreadCpuTimeEnabled", "()Z"),
      NoOp(kVm, "isThreadContentionMonitoringEnabled", "()Z"),
      NoOp(kVm, "isThreadAllocatedMemoryEnabled", "()Z"),
      Native<CountThreads<false>>(kVm, "getLiveThreadCount", "()I"),
      Native<CountThreads<true>>(kVm, "getDaemonThreadCount", "()I"),
      Native<PeakThreads>(kVm, "getPeakThreadCount", "()I"),
      Native<StartedThreads>(kVm, "getTotalThreadCount", "()J"),
  };
  return kEntries;
}

}  // namespace gangway
