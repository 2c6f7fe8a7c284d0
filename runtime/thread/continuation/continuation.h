// A continuation is a piece of Java's stack that can be put aside in the heap, and taken up again
// on any thread. Each virtual thread runs in one, on a platform thread that is then its "carrier".
//
// A continuation runs on its carrier's own stack, as a call from C++. To suspend, it copies its
// frames and its monitor entries to a stack chunk (stack_chunk.h), and has the engine drop the
// frames as an exception would, but without running a handler. That returns to the C++ that made
// the call. It is "pinned", and cannot suspend, while C++ lies between its frames: in a class
// initialiser, a class loader that the VM has called, or a host's function that has called back.
// Its carrier then waits in its place.
//
// A locked object does not name its owner, so a monitor simply stays locked while its entry lies in
// a chunk.
#ifndef GANGWAY_RUNTIME_THREAD_CONTINUATION_CONTINUATION_H_
#define GANGWAY_RUNTIME_THREAD_CONTINUATION_CONTINUATION_H_

#include <chrono>
#include <cstdint>
#include <utility>

#include "absl/functional/function_ref.h"
#include "runtime/object/handle.h"
#include "runtime/thread/continuation/stack_chunk.h"

namespace gangway {

// One run of a continuation. It lives on the C stack of the native method that starts or resumes
// it.
class Continuation {
 public:
  enum class Pin : uint8_t { kNone, kCriticalSection, kNativeFrame, kMonitor };

  // The monitors of a virtual thread go with it. Any other continuation is pinned by those that it
  // holds.
  Continuation(JavaThread& thread, const Class& chunk_class, bool is_virtual_thread);
  Continuation(const Continuation&) = delete;
  Continuation& operator=(const Continuation&) = delete;
  ~Continuation();

  // The one that may unmount for a monitor, or null.
  static Continuation* OfVirtualThread(const JavaThread& thread) {
    Continuation* innermost = thread.frames.continuation;
    return innermost != nullptr && innermost->is_virtual_thread_ ? innermost : nullptr;
  }

  // Runs the frames of `chunk`, until they end or are suspended again. `on_mounted` is called once
  // they are on the stack.
  void Resume(Handle chunk, absl::FunctionRef<void()> on_mounted);
  // For afterwards, and for after the call that has started it. Null unless it was suspended.
  Object* TakeChunk();

  // Suspending takes two steps, and may be given up after the first.
  //
  // Saves the frames in `chunk`, unless it is pinned. It may collect, but throws nothing. A lack of
  // memory counts as Pin::kNativeFrame.
  Pin Save(Local& chunk, StackChunk::Wait wait = StackChunk::Wait::kNone, Handle waiter = {});
  // The caller must then return to the engine as if it had thrown, and reach no safepoint.
  void Suspend(Object* chunk);

  // A thread that has no memory to be saved in waits on its carrier, but only for a while. If all
  // carriers waited so for ever, the threads that could wake them would never run. Save notes such
  // a lack itself.
  void NoteLackOfMemory();
  // For the wait that follows: when to try again, or kNoDeadline if memory was not the reason.
  Deadline TakeTimeOfNextTry() { return std::exchange(next_try_, kNoDeadline); }

  Pin FindPin() {
    FrameCopy copy;
    return CopyUnlessPinned(copy);
  }

  uint32_t critical_sections = 0;

 private:
  Pin CopyUnlessPinned(FrameCopy& copy);
  bool MakeRoomFor(Handle chunk);

  JavaThread& thread_;
  const Class& chunk_class_;
  const bool is_virtual_thread_;
  Continuation* const outer_;
  const Slot* const outer_virtual_base_;
  // Its frames and monitor entries are those beyond these.
  const Slot* const base_;
  const size_t outer_locks_;
  Deadline next_try_ = kNoDeadline;
  // It doubles with each failure, since each costs a collection.
  std::chrono::milliseconds time_between_tries_{25};
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_THREAD_CONTINUATION_CONTINUATION_H_
