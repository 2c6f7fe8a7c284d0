// The natives of Continuation and VirtualThread.
#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/natives/lang/stack_traces.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/replaced_body.h"
#include "runtime/jdk/virtual_threads/inspection.h"
#include "runtime/jdk/virtual_threads/scheduler.h"
#include "runtime/jdk/virtual_threads/suspended_tasks.h"
#include "runtime/object/exceptions.h"
#include "runtime/thread/continuation/continuation.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

// The library's numbers for the reasons.
int32_t NumberOf(Continuation::Pin pin) {
  return pin == Continuation::Pin::kNone ? 0 : static_cast<int32_t>(pin) + 1;
}

// The library tells by the chunk whether a continuation has begun. It has none while it runs, so
// that nothing keeps the values alive that its frames have dropped.
void Enter(JavaThread& thread, Handle object, bool has_begun, bool is_virtual_thread) {
  Continuation continuation(thread, *FindLoadedClass(thread, jdk::kStackChunk), is_virtual_thread);
  if (has_begun) {
    Local chunk(thread, GetField(thread, *object, jdk::kContinuationFrames));
    continuation.Resume(chunk, [&] {
      SetField(thread, *object, jdk::kContinuationFrames, nullptr);
      chunk.set(nullptr);
    });
  } else {
    Call(thread, jdk::kContinuationEnter, object, false);
  }
  if (Object* chunk = continuation.TakeChunk()) {
    // The library would otherwise take the chunk for empty.
    SetField(thread, chunk, jdk::kStackChunkTop, 1);
    SetField(thread, *object, jdk::kContinuationFrames, chunk);
    if (is_virtual_thread && thread.vm().threads().task_holders().has_tasks() &&
        NoteVirtualWait(thread, chunk))
      thread.vm().Part<VirtualThreadScheduler>().WakeUnblocker();
  }
}

int32_t Yield(JavaThread& thread) {
  Continuation& continuation = *thread.frames.continuation;
  Local chunk(thread);
  const Continuation::Pin pin = continuation.Save(chunk);
  if (pin == Continuation::Pin::kNone) continuation.Suspend(*chunk);
  return NumberOf(pin);
}

int32_t FindPin(JavaThread& thread) {
  Continuation* continuation = thread.frames.continuation;
  return continuation != nullptr ? NumberOf(continuation->FindPin()) : 0;
}

void EnterCriticalSection(JavaThread& thread) {
  if (Continuation* continuation = thread.frames.continuation) ++continuation->critical_sections;
}

void LeaveCriticalSection(JavaThread& thread) {
  Continuation* continuation = thread.frames.continuation;
  if (continuation != nullptr && continuation->critical_sections != 0)
    --continuation->critical_sections;
}

void SetCurrentThread(JavaThread& thread, Object* carrier, Object* current) {
  thread.virtual_thread = current != carrier ? current : nullptr;
}

void Prepare(JavaThread& thread) { thread.vm().Part<VirtualThreadScheduler>().Prepare(thread); }

Object* AwaitUnblocked(JavaThread& thread) {
  return thread.vm().Part<VirtualThreadScheduler>().TakeUnblocked(thread);
}

// It declines if the library may go on to add a spare carrier.
std::optional<bool> BeginBlocking(JavaThread& thread) {
  if (thread.vm().Part<VirtualThreadScheduler>().HasRoomForSpareCarriers()) return std::nullopt;
  return false;
}

// Replaces ForkJoinPool.createWorker. The library lets a refusal fly, which ends the carrier that
// has asked and loses the virtual thread that it had just taken. So a scheduler that has a carrier
// already just does not grow.
Slot AddWorker(JavaThread& thread, Slot* arguments, const void* method) {
  const Local pool(thread, arguments[0].reference);
  const Slot added = RunReplacedBody(thread, arguments, method);
  if (!IsPending(thread, kOutOfMemoryError) || !IsSchedulerPool(thread, *pool)) return added;
  const Local refusal(thread, thread.TakeException());
  if (Call(thread, jdk::kForkJoinPoolGetSize, pool).As<int32_t>() == 0 && !thread.has_exception())
    thread.exception = *refusal;
  return Slot::Of(int32_t{0});
}

// The frames in a chunk never change, so a suspended thread is read without stopping anybody.
Object* StackTrace(JavaThread& thread, Handle self) {
  StackSnapshot stack;
  if (Object* chunk = ChunkOfVirtualThread(thread, *self)) {
    stack.Take(thread, kMaxBacktraceDepth, [&](Engine::FrameVisitor visit) {
      thread.vm().engine().WalkSavedFrames(thread, StackChunk(thread, chunk).frames(), visit);
    });
  } else {
    thread.vm().threads().WhileStopped(thread, [&] {
      stack.Take(thread, kMaxBacktraceDepth,
                 [&](Engine::FrameVisitor visit) { WalkVirtualThread(thread, *self, visit); });
    });
  }
  const Local elements(thread, stack.NewElements(thread));
  return elements ? Call(thread, jdk::kStackTraceElementFormatAll, elements).reference : nullptr;
}

}  // namespace

NativeTable VirtualThreadNatives() {
  using glue::DoNothing;
  using jdk::kContinuation;
  using jdk::kOnlyIn25;
  using jdk::kVirtualThread;
  static constexpr NativeEntry kEntries[] = {
      Leaf<Always<true>>("jdk/internal/vm/ContinuationSupport", "isSupported0", "()Z", kOnlyIn25),
      Native<Enter>(kContinuation, "enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V",
                    kOnlyIn25),
      Native<Yield>(kContinuation, "doYield", "()I", kOnlyIn25),
      Native<FindPin>(kContinuation, "isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I",
                      kOnlyIn25),
      Leaf<EnterCriticalSection>(kContinuation, "pin", "()V", kOnlyIn25),
      Leaf<LeaveCriticalSection>(kContinuation, "unpin", "()V", kOnlyIn25),
      Leaf<SetCurrentThread>(jdk::kThread, "setCurrentThread", "(Ljava/lang/Thread;)V", kOnlyIn25),
      Leaf<BeginBlocking>(jdk::kCarrierThread, "beginBlocking", "()Z", kOnlyIn25),
      {jdk::kForkJoinPool, "createWorker", "()Z", AddWorker, nullptr, kOnlyIn25},
      Native<Prepare>(kVirtualThread, "registerNatives", "()V", kOnlyIn25),
      Native<AwaitUnblocked>(kVirtualThread, "takeVirtualThreadListToUnblock",
                             "()Ljava/lang/VirtualThread;", kOnlyIn25),
      Native<StackTrace>(kVirtualThread, "asyncGetStackTrace", "()[Ljava/lang/StackTraceElement;",
                         kOnlyIn25),
      // There is no debugger or flight recorder to tell.
      Leaf<DoNothing>(kVirtualThread, "notifyJvmtiStart", "()V", kOnlyIn25),
      Leaf<DoNothing>(kVirtualThread, "notifyJvmtiEnd", "()V", kOnlyIn25),
      Leaf<DoNothing>(kVirtualThread, "notifyJvmtiMount", "(Z)V", kOnlyIn25),
      Leaf<DoNothing>(kVirtualThread, "notifyJvmtiUnmount", "(Z)V", kOnlyIn25),
      Leaf<DoNothing>(kVirtualThread, "notifyJvmtiDisableSuspend", "(Z)V", kOnlyIn25),
      Leaf<DoNothing>(kVirtualThread, "postPinnedEvent", "(Ljava/lang/String;)V", kOnlyIn25),
  };
  return kEntries;
}

}  // namespace gangway
