// How a function of the C API gets into a VM.
//
// Between calls, a host thread's Java thread counts as stopped, so collections go on without it. An
// API function puts its work in a "body", which takes the HostContext and returns a gw_error*, and
// runs that with one of two templates:
//
//   - Access is for a body that only reads and writes objects. It runs on the host's stack.
//   - Enter is for a body that may allocate, throw or call Java. It moves to the Java thread's own
//     stack, applies the time limit, and turns a pending exception or a termination into an error.
//
// Both are inlined into their callers, since the cost of a call from the host is counted in
// nanoseconds. Whatever is uncommon is out of line.
#ifndef GANGWAY_RUNTIME_API_CALLS_ENTRY_H_
#define GANGWAY_RUNTIME_API_CALLS_ENTRY_H_

#include <cstdint>
#include <optional>

#include "runtime/api/calls/failures.h"
#include "runtime/api/calls/host_context.h"

namespace gangway {

// Marks the thread as being inside a call from the host. gw_vm_free waits until no thread is, and
// gw_interrupt terminates those that are.
class HostCallScope {
 public:
  // A call from within a callback leaves the mark as it is, so that a thread of the guest's does
  // not become the host's by calling back in.
  explicit HostCallScope(HostContext& context)
      : flag_(context.thread.host.in_call), before_(flag_.load(std::memory_order_relaxed)) {
    flag_.store(before_ || !context.entered, std::memory_order_relaxed);
  }
  HostCallScope(const HostCallScope&) = delete;
  HostCallScope& operator=(const HostCallScope&) = delete;
  ~HostCallScope() { flag_.store(before_, std::memory_order_release); }

 private:
  std::atomic<bool>& flag_;
  const bool before_;
};

// Runs `body` in the running state, on the current stack.
template <typename Body>
gw_error* WhileRunning(HostContext& context, Body body) {
  JavaThread& thread = context.thread;
  thread.EndBlocking();
  gw_error* error = body(context);
  thread.BeginBlocking();
  return error;
}

// Runs a body that neither allocates, throws nor calls Java, but that may let a pause through.
template <typename Body>
gw_error* AccessWithSafepoints(gw_vm* vm, Body body) {
  HostContext* context = nullptr;
  GW_TRY(HostContext::Find(vm, context));
  GW_TRY(context->CheckUnrestricted());
  HostCallScope call(*context);
  return WhileRunning(*context, body);
}

// Runs a body that reaches no safepoint, and so may hold raw references throughout.
template <typename Body>
gw_error* Access(gw_vm* vm, Body body) {
  return AccessWithSafepoints(vm, [body](HostContext& context) -> gw_error* {
    const NoSafepointScope no_safepoint(context.thread);
    return body(context);
  });
}

struct EntryOptions {
  // Nanoseconds, in place of the VM's time limit.
  std::optional<uint64_t> time_limit;
  // The budget for calls applies.
  bool has_budget = true;
  // The body runs no Java, so it may enter a VM that has exited, is damaged or is paused.
  bool inspects = false;
  // The body acquires or releases an array, which a thread may do while it holds others.
  bool holds_arrays = false;
};

// The uncommon parts of Enter.
namespace entry {

// For a thread that has been asked to terminate. Drops a request that was meant for an earlier
// call, and gives an error if the VM can run no more Java.
gw_error* CheckTerminated(HostContext& context, bool inspects);
// Gives the thread a java.lang.Thread if it has none. False after an exception.
bool EnsureThreadObject(HostContext& context);
// For a call or a resume in a VM that is rationed. Refuses it if the VM is paused.
gw_error* Admit(HostContext& context);
// Runs a job that has a time limit, where zero means none, or that is called from a callback, or
// whose VM is rationed.
gw_error* RunWithin(HostContext& context, uint64_t nanoseconds, const EntryOptions& options,
                    absl::FunctionRef<void()> job);

inline void RunOutermost(HostContext& context, absl::FunctionRef<void()> job) {
  context.BecomeInnermost();
  context.thread.stack().Run(job);
  context.CeaseInnermost();
}

// The VM's limit does not apply to calls from inside a task, since each resume has it already.
inline uint64_t TimeLimit(const HostContext& context, const EntryOptions& options) {
  if (options.inspects) return 0;
  if (options.time_limit) return *options.time_limit;
  return context.thread.host.task == nullptr ? context.vm.time_limit.load(std::memory_order_relaxed)
                                             : 0;
}

}  // namespace entry

// Runs a body that may do anything, on the Java thread's stack. A body that leaves an exception
// pending returns null, and the exception becomes the error.
template <typename Body>
gw_error* Enter(gw_vm* vm, Body body, const EntryOptions& options = {}) {
  HostContext* context = nullptr;
  GW_TRY(HostContext::Find(vm, context));
  if (!options.holds_arrays || context->in_near_limit_hook) GW_TRY(context->CheckUnrestricted());
  if (context->thread.requested_termination() != Termination::kNone) [[unlikely]]
    GW_TRY(entry::CheckTerminated(*context, options.inspects));
  HostCallScope call(*context);

  gw_error* error = nullptr;
  auto job = [&error, &context = *context, body, inspects = options.inspects] {
    JavaThread& thread = context.thread;
    thread.EndBlocking();
    {
      StopBoundary boundary(thread, context.time_is_up);
      if (context.has_thread_object || inspects || entry::EnsureThreadObject(context))
        error = body(context);
      if (thread.has_exception() || thread.has_requests()) [[unlikely]]
        error = FinishCall(context, boundary, error);
    }
    thread.BeginBlocking();
  };
  if (uint64_t limit = entry::TimeLimit(*context, options);
      limit != 0 || context->entered || vm->is_rationed.load(std::memory_order_relaxed)) {
    GW_TRY(entry::RunWithin(*context, limit, options, job));
  } else {
    entry::RunOutermost(*context, job);
  }
  return error;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_ENTRY_H_
