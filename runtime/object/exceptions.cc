#include "runtime/object/exceptions.h"

#include <unistd.h>

#include "base/mutex.h"
#include "base/os/write_signals.h"
#include "base/text.h"
#include "runtime/object/allocation.h"
#include "runtime/object/backtrace.h"
#include "runtime/object/strings.h"
#include "runtime/options/options.h"
#include "runtime/vm/class_library.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/observer.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

// A daemon only borrows the reserve. If its error opened that, the guest would use it up unawares.
void OpenReserveForError(JavaThread& thread) {
  if (!thread.identity.is_library_daemon) OpenHandlerReserve(thread.vm().memory());
}

constexpr std::string_view kHeapSpace = "Java heap space";
constexpr int32_t kHeapErrors = 5;
constexpr int32_t kHeapErrorDepth = 32;
// If the heap refuses this little, it has no room for a new error either.
constexpr size_t kSmallAllocation = size_t{16} << 10;

// A terminated thread throws nothing but its termination error, and early in boot not even that
// exists.
bool CanThrow(JavaThread& thread) {
  return thread.termination() == Termination::kNone && thread.universe().termination_error != 0;
}

// For errors whose constructor cannot be run. Null when the heap is full.
Object* NewBareThrowable(JavaThread& thread, const Class& type, std::string_view message) {
  Local error(thread, AllocateOrNull(thread, type, type.shape.size));
  if (!error || message.empty()) return *error;
  Object* text = NewString(thread, message);
  if (text == nullptr) return nullptr;
  SetField<Object*>(thread, *error, thread.fields().throwable_message, text);
  return *error;
}

// Each spare error is used once, and gets a stack trace. When they are gone, the first one is
// thrown every time, without a trace. The library's daemons get that one too, since they would use
// up the spares before the thread that has filled the heap came to need one.
Thrown ThrowPreallocated(JavaThread& thread) {
  const NoSafepointScope no_safepoint(thread);
  Object* errors = GetRoot(thread, thread.universe().heap_errors);
  thread.exception = GetElement(thread, errors, 0);
  if (thread.identity.is_library_daemon) return {};
  ScopedLock lock(thread.vm().metadata_mutex());
  for (int32_t i = 1; i < kHeapErrors; ++i) {
    if (Object* spare = GetElement(thread, errors, i)) {
      SetElement(thread, errors, i, nullptr);
      RefillBacktrace(thread, spare);
      thread.exception = spare;
      break;
    }
  }
  return {};
}

Thrown ThrowBare(JavaThread& thread, const Class& type, std::string_view message) {
  if (!CanThrow(thread)) return ThrowTermination(thread);
  thread.exception = nullptr;
  OpenReserveForError(thread);
  Local error(thread, NewBareThrowable(thread, type, message));
  if (!error) return thread.has_exception() ? Thrown() : ThrowPreallocated(thread);
  FillInBacktrace(thread, error);
  thread.exception = *error;
  return {};
}

// Obeys -XX:+ExitOnOutOfMemoryError, and is true if it did. As on HotSpot, a lack of native memory
// or of threads does not count. It is an exit like any other, so a host's process goes on unless
// the host has granted otherwise.
bool ExitForLackOf(JavaThread& thread, std::string_view what) {
  constexpr int kExitCode = 3;
  Vm& vm = thread.vm();
  if (!vm.options().exits_on_out_of_memory || !CanThrow(thread) ||
      (what != kHeapSpace && what != "Metaspace" && !what.starts_with("Requested array size")))
    return false;
  if (!vm.exit_code()) {
    const std::string line = Cat("Terminating due to java.lang.OutOfMemoryError: ", what, '\n');
    const WriteSignalGuard guard;
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, line.data(), line.size());
  }
  vm.Exit(kExitCode);
  while (thread.Block()) {
  }
  return true;
}

}  // namespace

Thrown Throw(JavaThread& thread, std::string_view type, std::string_view message) {
  if (!CanThrow(thread)) return ThrowTermination(thread);
  thread.exception = nullptr;
  Local text(thread, message.empty() ? nullptr : NewString(thread, message));
  if (thread.has_exception()) return {};
  Object* throwable = thread.vm().library().NewThrowable(thread, type, text);
  if (throwable != nullptr) thread.exception = throwable;
  return {};
}

Thrown ThrowWithCause(JavaThread& thread, std::string_view type, std::string_view message) {
  if (!CanThrow(thread)) return ThrowTermination(thread);
  Local cause(thread, thread.TakeException());
  Throw(thread, type, message);
  if (cause && thread.ClassOf(thread.exception).name() == type) {
    SetField<Object*>(thread, thread.exception, thread.fields().throwable_cause, *cause);
  }
  return {};
}

Thrown ThrowOutOfMemory(JavaThread& thread, std::string_view what) {
  if (ExitForLackOf(thread, what)) return ThrowTermination(thread);
  return ThrowBare(thread, *thread.universe().out_of_memory_class, what);
}

Thrown ThrowStackOverflow(JavaThread& thread) {
  // The overflow may keep the library from striking a scoped value out of this cache.
  thread.scoped_value_cache = nullptr;
  return ThrowBare(thread, *thread.universe().stack_overflow_class, {});
}

Thrown ThrowHeapExhausted(JavaThread& thread, size_t bytes) {
  if (!CanThrow(thread)) return ThrowTermination(thread);
  thread.vm().observer().OnHeapExhausted(thread, bytes);
  if (ExitForLackOf(thread, kHeapSpace)) return ThrowTermination(thread);
  if (bytes > kSmallAllocation) return ThrowOutOfMemory(thread, kHeapSpace);
  OpenReserveForError(thread);
  return ThrowPreallocated(thread);
}

Thrown ThrowTermination(JavaThread& thread) {
  thread.exception = GetRoot(thread, thread.universe().termination_error);
  if (thread.exception == nullptr) {
    // Boot has failed before any throwable exists. Nothing reads this mark: a
    // terminated thread runs no handler, and it allocates no more.
    thread.Terminate(Termination::kShutdown);
    thread.exception = reinterpret_cast<Object*>(&thread);
  }
  return {};
}

bool PreallocateErrors(JavaThread& thread) {
  Local errors(thread, NewArray(thread, BasicType::kReference, kHeapErrors));
  if (!errors) return false;
  for (int32_t i = 0; i < kHeapErrors; ++i) {
    Local error(thread,
                NewBareThrowable(thread, *thread.universe().out_of_memory_class, kHeapSpace));
    Object* backtrace = error ? NewArray(thread, BasicType::kLong, kHeapErrorDepth) : nullptr;
    if (backtrace == nullptr) return false;
    SetField<Object*>(thread, *error, thread.fields().throwable_backtrace, backtrace);
    SetElement(thread, *errors, i, *error);
  }
  Universe& universe = thread.universe();
  universe.heap_errors = AddRoot(thread, gc::RootKind::kStrong, *errors);
  Object* termination =
      NewBareThrowable(thread, *universe.error_class, "The thread is being terminated");
  if (universe.heap_errors == 0 || termination == nullptr) return false;
  universe.termination_error = AddRoot(thread, gc::RootKind::kStrong, termination);
  return universe.termination_error != 0;
}

bool IsPending(JavaThread& thread, std::string_view type) {
  if (!thread.has_exception() || thread.termination() != Termination::kNone) return false;
  return thread.ClassOf(thread.exception).HasLibrarySupertype(type);
}

std::string DescribeThrowable(JavaThread& thread, Object* throwable) {
  std::string text = thread.ClassOf(throwable).JavaName();
  Object* message = GetField<Object*>(thread, throwable, thread.fields().throwable_message);
  return message == nullptr ? text : Cat(text, ": ", ToUtf8(thread, message));
}

}  // namespace gangway
