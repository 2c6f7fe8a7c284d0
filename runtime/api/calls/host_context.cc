#include "runtime/api/calls/host_context.h"

#include "gc/heap.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/calls/failures.h"
#include "runtime/jdk/threads/lifecycle.h"
#include "runtime/thread/thread_list.h"

namespace gangway {
namespace {

// Ending a Java thread takes monitors, which a guest may hold for ever.
constexpr uint64_t kRetireTimeLimit = 100 * GW_MILLISECOND;

}  // namespace

HostContext::HostContext(JavaThread& owner)
    : vm(*owner.vm().FindPart<gw_vm>()), thread(owner), locals(owner) {}

HostContext& HostContext::OfStopped(JavaThread& thread) {
  thread.EndBlocking();
  HostContext& context = Of(thread);
  thread.BeginBlocking();
  return context;
}

HostContext* HostContext::FindEntered(const gw_vm& vm) {
  HostContext* context = caller_state.innermost;
  while (context != nullptr && &context->vm != &vm) context = context->outer;
  return context;
}

gw_error* HostContext::FindSlow(gw_vm* vm, HostContext*& out) {
  GW_TRY(CheckVm(vm));
  HostContext* innermost = caller_state.innermost;
  if (innermost != nullptr && !innermost->thread.stack().IsCurrent()) {
    return Misuse("A callback has switched to another stack. To wait in one, use gw_suspend");
  }
  if (out = FindEntered(*vm); out != nullptr) {
    // The only host code that a VM runs without a CallbackScope is an output function.
    if (out->InnermostCallback() == nullptr)
      return Misuse("An output function must not call into its VM");
  } else if (out = FindAttachedContext(*vm); out == nullptr) {
    JavaThread* thread = vm->core.threads().Add();
    if (thread == nullptr) return ExplainRefusedThread(*vm);
    out = &OfStopped(*thread);
    AttachContext(*out);
  }
  if (out->thread.IsRequested(JavaThread::kStressRequest)) [[unlikely]] {
    out->StressOnEntry();
  } else if (!out->entered) {
    caller_state.last_vm_serial = vm->serial;
    caller_state.last_context = out;
  }
  return nullptr;
}

// Objects may move between any two calls from the host, so the stress mode counts each entry as a
// safepoint. It never remembers a context for Find's fast path, which thus needs no test for it.
void HostContext::StressOnEntry() {
  if (restrictions != 0) return;
  const HostCallScope call(*this);
  auto stress = [this] {
    thread.EndBlocking();
    thread.MaybeSafepoint();
    thread.BeginBlocking();
  };
  entered ? stress() : entry::RunOutermost(*this, stress);
}

CallbackScope* HostContext::InnermostCallback() {
  void* storage = std::exchange(lazy_scope_storage, nullptr);
  return storage == nullptr ? callback_
                            : new (storage) CallbackScope(*this, /*for_host_function=*/true);
}

gw_error* HostContext::TooManyLocals() const {
  if (!locals.is_at_limit()) return NoMemoryInProcess();
  return Misuse("This thread holds ", LocalTable::kLimit,
                " locals: in a loop, open and close a scope each time round");
}

gw_error* HostContext::StaleLocal() {
  return Misuse(
      "This gw_local is another thread's or VM's, or has ended: with its scope or, outside any "
      "scope, with the next call. To keep an object, open a scope or make a root");
}

gw_error* HostContext::ExplainRestriction() const {
  return in_near_limit_hook ? Misuse("The near-limit hook may only read statistics and set limits")
                            : Misuse("This thread holds an array: call gw_array_release first");
}

void HostContext::ReleaseArrays() {
  GW_ASSERT(thread.is_running() && restrictions >= held_arrays.size());
  restrictions -= held_arrays.size();
  for (; !held_arrays.empty(); held_arrays.pop_back()) thread.heap->ExitCritical(thread);
}

void HostContext::Retire() {
  thread.ClearTermination();
  thread.Withdraw(JavaThread::kStandStillRequest);  // A paused VM does not keep a host's thread.
  BecomeInnermost();
  {
    Alarm alarm(thread, Alarm::Effect::kTimeout);
    OwnedError no_timer(alarm.Set(kRetireTimeLimit));
    thread.Enter([&] {
      StopBoundary boundary(thread, nullptr);
      ReleaseArrays();
      locals.ReleaseAll();
      FinishThread(thread);
    });
  }
  CeaseInnermost();
  if (&thread != &vm.core.main_thread()) vm.core.threads().Remove(thread);
}

}  // namespace gangway
