#include "runtime/thread/continuation/continuation.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/object/exceptions.h"
#include "runtime/thread/sync/monitors.h"
#include "runtime/thread/sync/virtual_monitors.h"
#include "runtime/vm/engine.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// The next carrier may have more frames of its own than this one. So a continuation that comes this
// close to the end of the stack stays where it is.
constexpr size_t kSpareSlots = 512;

constexpr std::chrono::milliseconds kMostTimeBetweenTries{3200};

}  // namespace

Continuation::Continuation(JavaThread& thread, const Class& chunk_class, bool is_virtual_thread)
    : thread_(thread),
      chunk_class_(chunk_class),
      is_virtual_thread_(is_virtual_thread),
      outer_(std::exchange(thread.frames.continuation, this)),
      outer_virtual_base_(thread.frames.virtual_base),
      base_(thread.frames.newest),
      outer_locks_(thread.locks.size()) {
  if (is_virtual_thread) thread.frames.virtual_base = base_;
}

Continuation::~Continuation() {
  GW_ASSERT(thread_.frames.continuation == this && !thread_.frames.is_suspending);
  thread_.frames.continuation = outer_;
  thread_.frames.virtual_base = outer_virtual_base_;
}

Continuation::Pin Continuation::CopyUnlessPinned(FrameCopy& copy) {
  if (critical_sections != 0) return Pin::kCriticalSection;
  // Hand-made bytecode can leave a monitor that it did not enter.
  const size_t locks = thread_.locks.size();
  if (is_virtual_thread_ ? locks < outer_locks_ : locks != outer_locks_) return Pin::kMonitor;
  const bool can_move = thread_.vm().engine().CopyFrames(thread_, base_, copy) &&
                        base_ + copy.slots + kSpareSlots < thread_.stack().java_end();
  return can_move ? Pin::kNone : Pin::kNativeFrame;
}

Continuation::Pin Continuation::Save(Local& chunk, StackChunk::Wait wait, Handle waiter) {
  thread_.MaybeSafepoint();
  FrameCopy copy;
  if (const Pin pin = CopyUnlessPinned(copy); pin != Pin::kNone) return pin;
  chunk.set(StackChunk::New(thread_, chunk_class_, copy,
                            {thread_.locks.begin() + outer_locks_, thread_.locks.end()}, wait,
                            waiter));
  if (chunk) return Pin::kNone;
  NoteLackOfMemory();
  return Pin::kNativeFrame;
}

void Continuation::NoteLackOfMemory() {
  next_try_ = DeadlineAfter(time_between_tries_);
  time_between_tries_ = std::min(2 * time_between_tries_, kMostTimeBetweenTries);
}

// The chunk takes the place of an exception, on its way out to TakeChunk.
void Continuation::Suspend(Object* chunk) {
  GW_ASSERT(!thread_.has_exception());
  while (thread_.locks.size() > outer_locks_) thread_.locks.pop_back();
  thread_.frames.is_suspending = true;
  thread_.exception = chunk;
}

Object* Continuation::TakeChunk() {
  if (std::exchange(thread_.frames.is_suspending, false)) return thread_.TakeException();
  // A virtual thread ends as any other does, even if its bytecode has not left every monitor.
  if (is_virtual_thread_) ReleaseMonitors(thread_, outer_locks_);
  return nullptr;
}

// Without its frames a continuation could not even be given an error. So at the memory limit this
// waits for memory, as the library does when it cannot schedule a virtual thread.
bool Continuation::MakeRoomFor(Handle chunk) {
  const Slot* top = base_ + StackChunk(thread_, *chunk).slots();
  const size_t locks = StackChunk(thread_, *chunk).lock_count() + 1;
  VmStack& stack = thread_.stack();
  if (top >= stack.java_end()) return ThrowStackOverflow(thread_);
  auto has_stack = [&] {
    return top < stack.java_limit() ||
           (EnsureMemory(thread_, (top - stack.java_limit()) * sizeof(Slot)) &&
            stack.GrowJavaStack(top));
  };
  auto has_lock_stack = [&] {
    while (thread_.locks.spare_entries() < locks) {
      if (!thread_.locks.Grow(thread_)) return false;
    }
    return true;
  };
  while (!has_stack() || !has_lock_stack()) {
    OpenHandlerReserve(thread_.vm().memory());
    NoteLackOfMemory();
    if (!thread_.Block(TakeTimeOfNextTry())) return false;
  }
  return stack.HasRoomToRecurse() || ThrowStackOverflow(thread_);
}

void Continuation::Resume(Handle chunk, absl::FunctionRef<void()> on_mounted) {
  thread_.MaybeSafepoint();
  if (!MakeRoomFor(chunk)) return;
  StackChunk saved(thread_, *chunk);
  if (saved.wait() != StackChunk::Wait::kNone && !TakeAwaitedMonitor(thread_, saved))
    return Suspend(*chunk);
  for (size_t i = 0; i < saved.lock_count(); ++i) thread_.locks.push_back(saved.LockAt(i));
  thread_.vm().engine().Resume(thread_, saved.frames(), [&] {
    const StackChunk::Wait wait = saved.wait();
    if (wait == StackChunk::Wait::kEntering)
      thread_.locks.push_back({AwaitedMonitor(thread_, saved), true});
    on_mounted();
    if (wait == StackChunk::Wait::kUnnotified) ThrowIfInterrupted(thread_);
  });
}

}  // namespace gangway
