// The two ways into a VM. A body takes the HostContext and returns a gw_error*.
#ifndef GANGWAY_RUNTIME_API_CALLS_ENTRY_H_
#define GANGWAY_RUNTIME_API_CALLS_ENTRY_H_

#include <cstdint>
#include <optional>

#include "runtime/api/calls/failures.h"
#include "runtime/api/calls/host_context.h"

namespace gangway {

// Keeps the VM from being freed, and lets gw_interrupt find the thread.
class HostCallScope {
 public:
  // In a callback, the flag is as its caller has left it.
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

template <typename Body>
gw_error* WhileRunning(HostContext& context, Body body) {
  JavaThread& thread = context.thread;
  thread.EndBlocking();
  gw_error* error = body(context);
  thread.BeginBlocking();
  return error;
}

// For a body that neither allocates, throws nor calls Java. It stays on the host's stack.
template <typename Body>
gw_error* Access(gw_vm* vm, Body body) {
  HostContext* context = nullptr;
  GW_TRY(HostContext::Find(vm, context));
  GW_TRY(context->CheckUnrestricted());
  HostCallScope call(*context);
  return WhileRunning(*context, body);
}

struct EntryOptions {
  std::optional<uint64_t> time_limit;  // In place of the VM's.
  bool inspects = false;               // Runs no Java, so a damaged VM will do.
  bool holds_arrays = false;
};

// The uncommon parts of Enter.
namespace entry {

gw_error* CheckTerminated(HostContext& context, bool inspects);
bool PrepareThread(HostContext& context);
// For a job that has a time limit, or is called from within the VM.
gw_error* RunWithin(HostContext& context, uint64_t nanoseconds, absl::FunctionRef<void()> job);

inline void RunOutermost(HostContext& context, absl::FunctionRef<void()> job) {
  context.BecomeInnermost();
  context.thread.stack().Run(job);
  context.CeaseInnermost();
}

// A task's limit is that of each resume.
inline uint64_t TimeLimit(const HostContext& context, const EntryOptions& options) {
  if (options.inspects) return 0;
  if (options.time_limit) return *options.time_limit;
  return context.thread.host.task == nullptr ? context.vm.time_limit.load(std::memory_order_relaxed)
                                             : 0;
}

}  // namespace entry

// For a body that may do anything, on the VM's stack. One that leaves an exception
// pending returns null.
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
      if (context.is_prepared || inspects || entry::PrepareThread(context)) error = body(context);
      if (thread.has_exception() || thread.has_requests()) [[unlikely]]
        error = FinishCall(context, boundary, error);
    }
    thread.BeginBlocking();
  };
  if (uint64_t limit = entry::TimeLimit(*context, options); limit != 0 || context->entered) {
    GW_TRY(entry::RunWithin(*context, limit, job));
  } else {
    entry::RunOutermost(*context, job);
  }
  return error;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_ENTRY_H_
