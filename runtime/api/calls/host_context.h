#ifndef GANGWAY_RUNTIME_API_CALLS_HOST_CONTEXT_H_
#define GANGWAY_RUNTIME_API_CALLS_HOST_CONTEXT_H_

#include <cstdint>
#include <utility>
#include <vector>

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
  // Made on first use. The thread is running.
  static HostContext& Of(JavaThread& thread) {
    if (thread.host.attachment == nullptr) [[unlikely]]
      thread.host.attachment = std::make_unique<HostContext>(thread);
    return *Find(thread);
  }
  // Null if the thread has none yet.
  static HostContext* Find(const JavaThread& thread) {
    return static_cast<HostContext*>(thread.host.attachment.get());
  }
  // For a thread that is not running.
  static HostContext& OfIdle(JavaThread& thread);

  // The calling thread's context for `vm`. The first call attaches the thread.
  static gw_error* Find(gw_vm* vm, HostContext*& out) {
    const CallerState& state = thread_state;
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

  // Between these the calling thread is on this context's stack.
  void BecomeInnermost() {
    outer = thread_state.innermost;
    thread_state.innermost = this;
    entered = true;
  }
  void CeaseInnermost() {
    entered = false;
    thread_state.innermost = outer;
  }

  // Whether the host may now do more than read statistics and release arrays.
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

  // Null outside any. This opens the scope that has been offered room, and takes the offer.
  CallbackScope* InnermostCallback();

  // The thread is running.
  void ReleaseArrays();
  // For a host thread that exits. Frees the Java thread, and so this.
  void Retire();

  gw_vm& vm;
  JavaThread& thread;
  LocalTable locals;
  bool entered = false;
  bool is_prepared = false;  // Known to have a java.lang.Thread.
  bool in_near_limit_hook = false;
  uint32_t restrictions = 0;  // One for the near-limit hook, and one for each held array.
  HostContext* outer = nullptr;
  const std::atomic<bool>* time_is_up = nullptr;  // Of the innermost call that has a time limit.
  const Alarm* resume_limit = nullptr;            // Of a task.
  // Many host functions never use the VM, so the glue may just offer room for their scope.
  void* room_for_callback = nullptr;
  std::vector<Object*> held_arrays;

 private:
  friend class CallbackScope;

  static gw_error* FindSlow(gw_vm* vm, HostContext*& out);
  [[gnu::cold]] static gw_error* StaleLocal();
  [[gnu::cold]] gw_error* ExplainRestriction() const;

  CallbackScope* callback_ = nullptr;
};

// Surrounds a call of the host by a running thread, and the conversions around it. Reads no object.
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
