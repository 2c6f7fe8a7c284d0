#include "runtime/jdk/natives/lang/thread.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/jdk/natives/lang/clock.h"
#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/results.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/jdk/threads/parking.h"
#include "runtime/jdk/threads/thread_states.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/task/task.h"
#include "runtime/thread/thread_list.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

int64_t NextThreadId(JavaThread& thread) { return thread.universe().next_thread_id++; }

Object* ScopedValueCache(JavaThread& thread) { return thread.scoped_value_cache; }
void SetScopedValueCache(JavaThread& thread, Object* cache) { thread.scoped_value_cache = cache; }

// A task gives control back to its host, and any other thread to the system.
void Yield(JavaThread& thread) {
  if (thread.host.task != nullptr) return thread.host.task->Yield();
  BlockingRegion blocking(thread);
  sched_yield();
}

void SleepMillis(JavaThread& thread, int64_t millis) {
  if (millis < 0) {
    Throw(thread, kIllegalArgumentException, "timeout value is negative");
    return;
  }
  Sleep(thread, DeadlineAfterMillis(millis));
}

// Programs take the shortest of sleeps to let other threads run, so it must last long enough to
// give up the core.
void SleepNanos(JavaThread& thread, int64_t nanos) {
  if (nanos > 0) nanos = std::max(nanos, 30 * kMicrosecond);
  Sleep(thread, DeadlineAfter(std::chrono::nanoseconds(nanos)));
}

bool HoldsLock(JavaThread& thread, Handle object) {
  if (!object) return Throw(thread, kNullPointerException);
  return HoldsMonitor(thread, *object);
}

// The library has already set the thread's interrupt flag, so all that remains is to wake it. An
// interrupt also counts as an unpark.
void Interrupt(JavaThread& thread, Handle self) { Unpark(thread, *self); }

void RefuseControl(JavaThread& thread) {
  Throw(thread, kUnsupportedOperationException,
        "Thread.stop, suspend and resume are not supported: use interrupt");
}

// A carrier's stack trace leaves out the frames of its virtual thread.
void TakeOwnFrames(JavaThread& thread, const JavaThread& target, StackSnapshot& stack) {
  stack.Take(thread, kMaxBacktraceDepth, [&](Engine::FrameVisitor visit) {
    thread.vm().engine().WalkFrames(target, visit, Engine::Whose::kPlatformThread);
  });
}

Object* DumpThreads(JavaThread& thread, Handle threads) {
  std::vector<StackSnapshot> stacks(threads->length());
  thread.vm().threads().WhileStopped(thread, [&] {
    for (size_t i = 0; i < stacks.size(); ++i) {
      WithJavaThread(thread, GetElement(thread, *threads, i),
                     [&](JavaThread& target) { TakeOwnFrames(thread, target, stacks[i]); });
    }
  });
  Class* element = RequireClass(thread, jdk::kStackTraceElement);
  if (element == nullptr) return nullptr;
  return NewArrayFrom(thread, ArrayClassOf(thread, *element), stacks.size(),
                      [&](size_t i) { return stacks[i].NewElements(thread); });
}

// Takes a platform thread. One that is not alive has no frames.
Object* StackTraceOf(JavaThread& thread, Handle self) {
  StackSnapshot stack;
  thread.vm().threads().WhileStopped(thread, [&] {
    WithJavaThread(thread, *self,
                   [&](JavaThread& target) { TakeOwnFrames(thread, target, stack); });
  });
  return stack.NewElements(thread);
}

}  // namespace

Object* AllThreads(JavaThread& thread) {
  RootList threads;
  ForEachLiveThread(thread,
                    [&](JavaThread& /*other*/, Object* object) { threads.Add(thread, object); });
  return threads.ToArray(thread, thread.universe().thread_class);
}

NativeTable ThreadNatives() {
  static constexpr NativeEntry kEntries[] = {
      Leaf<CurrentThreadObject>(jdk::kThread, "currentThread", "()Ljava/lang/Thread;"),
      Leaf<ThreadObject>(jdk::kThread, "currentCarrierThread", "()Ljava/lang/Thread;",
                         jdk::kOnlyIn25),
      // The library would count at an address outside the heap, which a snapshot could not keep.
      Leaf<NextThreadId>("java/lang/Thread$ThreadIdentifiers", "next", "()J", jdk::kOnlyIn25),
      NoOp(jdk::kThread, "getNextThreadIdOffset", "()J", jdk::kOnlyIn25),
      Leaf<ScopedValueCache>(jdk::kThread, "scopedValueCache", "()[Ljava/lang/Object;",
                             jdk::kOnlyIn25),
      Leaf<SetScopedValueCache>(jdk::kThread, "setScopedValueCache", "([Ljava/lang/Object;)V",
                                jdk::kOnlyIn25),
      // These two let the library find a thread's bindings again after the VM has cleared them,
      // which this one never does.
      NoOp(jdk::kThread, "findScopedValueBindings", "()Ljava/lang/Object;", jdk::kOnlyIn25),
      Leaf<glue::DoNothing>(jdk::kThread, "ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V",
                            jdk::kOnlyIn25),
      Native<Yield>(jdk::kThread, "yield0", "()V", jdk::kOnlyIn25),
      Native<SleepNanos>(jdk::kThread, "sleepNanos0", "(J)V", jdk::kOnlyIn25),
      Native<Yield>(jdk::kThread, "yield", "()V", jdk::kOnlyIn17),
      Native<SleepMillis>(jdk::kThread, "sleep", "(J)V", jdk::kOnlyIn17),
      Native<StartThread>(jdk::kThread, "start0", "()V"),
      Native<HoldsLock>(jdk::kThread, "holdsLock", "(Ljava/lang/Object;)Z"),
      Native<Interrupt>(jdk::kThread, "interrupt0", "()V"),
      Native<AllThreads>(jdk::kThread, "getThreads", "()[Ljava/lang/Thread;"),
      Native<DumpThreads>(jdk::kThread, "dumpThreads",
                          "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;"),
      Native<StackTraceOf>(jdk::kThread, "getStackTrace0", "()Ljava/lang/Object;", jdk::kOnlyIn25),
      Native<RefuseControl>(jdk::kThread, "stop0", "(Ljava/lang/Object;)V", jdk::kOnlyIn17),
      Native<RefuseControl>(jdk::kThread, "suspend0", "()V", jdk::kOnlyIn17),
      Native<RefuseControl>(jdk::kThread, "resume0", "()V", jdk::kOnlyIn17),
      NoOp(jdk::kThread, "clearInterruptEvent", "()V"),
      // The OS thread may belong to the host, so its priority and name are left alone.
      NoOp(jdk::kThread, "setPriority0", "(I)V"),
      NoOp(jdk::kThread, "setNativeName", "(Ljava/lang/String;)V"),
  };
  return kEntries;
}

}  // namespace gangway
