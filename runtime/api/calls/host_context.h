// What the C API keeps for one Java thread: its local handles, its open callbacks and the arrays
// that it holds. A Java thread has such a context if it stands for a host thread, if it is a task,
// or if it has called a host function or a listener.
//
// The Java thread owns its context, and only the OS thread that is running it uses that, so nothing
// here needs a lock.
//
// Calls can nest across VMs: one VM calls the host, which calls another. The contexts that an OS
// thread is inside therefore form a chain, from CallerState::innermost along `outer`. A context is
// "entered" while it is in such a chain, and it is in at most one place there.
#ifndef GANGWAY_RUNTIME_API_CALLS_HOST_CONTEXT_H_
#define GANGWAY_RUNTIME_API_CALLS_HOST_CONTEXT_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "runtime/api/calls/alarm.h"
#include "runtime/api/error.h"
#include "runtime/api/values/local_table.h"
#include "runtime/api/vm/embedding.h"
#include "runtime/api/vm/process.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

class CallbackScope;

// What the C API keeps for one Java thread, which owns it: that of a host thread or
// a task, or one that has called the host.
class HostContext final : public ThreadAttachment {
 public:
  // The context of a running thread. It is made on first use.
  static HostContext& Of(JavaThread& thread) {
    if (thread.host.attachment == nullptr) [[unlikely]]
      thread.host.attachment = std::make_unique<HostContext>(thread);
    return *Find(thread);
  }
  // Null if the thread has none yet.
  static HostContext* Find(const JavaThread& thread) {
    return static_cast<HostContext*>(thread.host.attachment.get());
  }
  // As Of, for a thread that counts as stopped. Making a context adds to the thread's roots, which
  // only a running thread may do.
  static HostContext& OfStopped(JavaThread& thread);

  // The calling thread's context for `vm`. The first call attaches the thread.
  static gw_error* Find(gw_vm* vm, HostContext*& out) {
    const CallerState& state = caller_state;
    if (vm != nullptr && state.innermost == nullptr && state.last_vm_serial == vm->serial)
        [[likely]] {
      out = state.last_context;
      return nullptr;
    }
    HostContext* found = nullptr;  // So that `out` can stay in a register.
    gw_error* error = FindSlow(vm, found);
    out = found;
    return error;
  }
  // The context for `vm` that the calling thread is inside, or null.
  static HostContext* FindEntered(const gw_vm& vm);

  explicit HostContext(JavaThread& owner);

  // Between these two calls, the calling OS thread is on the stack of this context's Java thread.
  void BecomeInnermost() {
    GW_ASSERT(!entered);
    outer = caller_state.innermost;
    caller_state.innermost = this;
    entered = true;
  }
  void CeaseInnermost() {
    GW_ASSERT(entered && caller_state.innermost == this);
    entered = false;
    caller_state.innermost = outer;
  }

  // An error if the host holds an array or is inside the near-limit hook, where it may use only a
  // few functions.
  gw_error* CheckUnrestricted() const {
    if (restrictions == 0) [[likely]]
      return nullptr;
    return ExplainRestriction();
  }

  gw_error* NewLocal(Object* object, gw_local& out) {
    if (locals.is_full()) return TooManyLocals();
    out = locals.Add(object);
    return nullptr;
  }
  gw_error* GetLocal(gw_local local, Object*& out) const {
    return locals.Get(local, out) ? nullptr : StaleLocal();
  }
  [[gnu::cold]] gw_error* TooManyLocals() const;

  // Null outside any callback. If a host function is waiting for its scope to be opened (see
  // lazy_scope_storage), this opens it.
  CallbackScope* InnermostCallback();

  // Releases all that gw_array_acquire has given out. The thread is running.
  void ReleaseArrays();
  // Ends the Java thread of a host thread that is exiting. Unless it is the VM's main thread, that
  // frees this context too.
  void Retire();

  gw_vm& vm;
  JavaThread& thread;
  LocalTable locals;
  bool entered = false;
  bool has_thread_object = false;  // False until Enter has made sure of it.
  bool in_near_limit_hook = false;
  // The number of held arrays, plus one inside the near-limit hook, so that one test covers both.
  uint32_t restrictions = 0;
  HostContext* outer = nullptr;
  // Becomes true when the time of the innermost call that has a limit is up.
  const std::atomic<bool>* time_is_up = nullptr;
  // The last timeout of this thread was for a budget, and not for a time limit.
  std::atomic<bool> is_over_budget{false};
  // For a task, the time limit of the resume that is under way.
  const Alarm* resume_alarm = nullptr;
  // Many host functions never call into the VM, and need no CallbackScope. The quickest glue
  // therefore only points this at storage in its frame, and InnermostCallback makes the scope there
  // if it turns out to be needed.
  void* lazy_scope_storage = nullptr;
  // These references can be raw, since no object moves while an array is held.
  std::vector<Object*> held_arrays;

 private:
  friend class CallbackScope;

  static gw_error* FindSlow(gw_vm* vm, HostContext*& out);
  [[gnu::cold]] void StressOnEntry();
  [[gnu::cold]] static gw_error* StaleLocal();
  [[gnu::cold]] gw_error* ExplainRestriction() const;

  CallbackScope* callback_ = nullptr;
};

// Surrounds a call from the VM to the host, with the conversion of its arguments and result. The
// locals that are made meanwhile end with it. It reads no object.
class CallbackScope {
 public:
  CallbackScope(HostContext& owner, bool for_host_function)
      : context(owner),
        is_host_function(for_host_function),
        enters_(!owner.entered),
        outer_(std::exchange(owner.callback_, this)),
        outside_(owner.locals.OpenCallbackScope()) {
    if (enters_) context.BecomeInnermost();
  }
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope() {
    GW_ASSERT(context.callback_ == this);
    context.callback_ = outer_;
    if (enters_) context.CeaseInnermost();
    context.locals.Restore(outside_);
  }

  HostContext& context;
  const bool is_host_function;
  gw_pending* pending = nullptr;  // From gw_suspend, until the host function returns.

 private:
  const bool enters_;
  CallbackScope* const outer_;
  const LocalTable::Mark outside_;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_HOST_CONTEXT_H_
