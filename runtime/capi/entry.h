// The two ways into a VM. A body takes the HostContext and returns a gw_error*.
#ifndef GANGWAY_RUNTIME_CAPI_ENTRY_H_
#define GANGWAY_RUNTIME_CAPI_ENTRY_H_

#include <cstdint>
#include <optional>

#include "runtime/capi/failures.h"
#include "runtime/capi/host_context.h"

namespace gangway {

// Keeps the VM from being freed, and lets gw_interrupt find the thread.
class HostCallScope {
 public:
  // In a callback, the flag is as its caller has left it.
  explicit HostCallScope(HostContext& context)
      : flag_(context.thread.in_host_call), before_(flag_.load(std::memory_order_relaxed)) {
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

// One entry of the host's, from its checks to its time limit. After a switch of stacks
// the processor mispredicts every return, so hot callers are flattened into one frame.
class Entry {
 public:
  explicit Entry(HostContext& context)
      : context_(context), alarm_(context.thread, Alarm::Effect::kTimeout) {}

  template <typename Body>
  gw_error* Run(const EntryOptions& options, Body body) {
    HostContext& context = context_;
    JavaThread& thread = context.thread;
    if (!options.holds_arrays || context.in_near_limit_hook) GW_TRY(context.CheckUnrestricted());
    if (thread.termination() != Termination::kNone) [[unlikely]]
      GW_TRY(CheckTerminated(options.inspects));
    HostCallScope call(context);
    uint64_t limit = options.inspects ? 0 : options.time_limit.value_or(DefaultTimeLimit());
    if (limit != 0) [[unlikely]]
      GW_TRY(BeginTimeLimit(limit));

    gw_error* error = nullptr;
    auto job = [&] {
      thread.EndBlocking();
      Holdings before(thread);
      if (context.is_prepared || options.inspects || PrepareThread()) error = body(context);
      if (thread.has_exception()) [[unlikely]]
        error = TakeFailure(context, before);
      thread.BeginBlocking();
    };
    if (context.entered) {
      RunNested(job);
    } else {
      context.BecomeInnermost();
      thread.stack().Run(job);
      context.CeaseInnermost();
    }
    if (limit != 0) [[unlikely]]
      EndTimeLimit();
    return error;
  }

 private:
  // A task's limit is that of each resume.
  uint64_t DefaultTimeLimit() const {
    return context_.thread.task == nullptr ? context_.vm.time_limit.load(std::memory_order_relaxed)
                                           : 0;
  }
  gw_error* CheckTerminated(bool inspects);
  gw_error* BeginTimeLimit(uint64_t nanoseconds);
  void EndTimeLimit();
  bool PrepareThread();
  void RunNested(absl::FunctionRef<void()> job);

  HostContext& context_;
  Alarm alarm_;
  HostContext::TimeLimit link_{alarm_, nullptr};
};

// For a body that may do anything, on the VM's stack. One that leaves an exception
// pending returns null.
template <typename Body>
gw_error* Enter(gw_vm* vm, Body body, const EntryOptions& options = {}) {
  HostContext* context = nullptr;
  GW_TRY(HostContext::Find(vm, context));
  return Entry(*context).Run(options, body);
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_CAPI_ENTRY_H_
