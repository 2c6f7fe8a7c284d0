#include "runtime/api/calls/host_context.h"

#include "gc/heap.h"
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

HostContext& HostContext::OfIdle(JavaThread& thread) {
  thread.EndBlocking();
  HostContext& context = Of(thread);
  thread.BeginBlocking();
  return context;
}

HostContext* HostContext::FindEntered(const gw_vm& vm) {
  HostContext* context = thread_state.innermost;
  while (context != nullptr && &context->vm != &vm) context = context->outer;
  return context;
}

gw_error* HostContext::FindSlow(gw_vm* vm, HostContext*& out) {
  GW_TRY(CheckVm(vm));
  HostContext* innermost = thread_state.innermost;
  if (innermost != nullptr && !innermost->thread.stack().IsCurrent()) {
    return Misuse("A callback has switched to another stack. To wait in one, use gw_suspend");
  }
  if (out = FindEntered(*vm); out != nullptr) {
    // Without a callback, this is an output function.
    return out->InnermostCallback() == nullptr
               ? Misuse("An output function must not call into its VM")
               : nullptr;
  }
  if (out = FindAttachedContext(*vm); out == nullptr) {
    JavaThread* thread = vm->core.threads().Add();
    if (thread == nullptr) return ExplainRefusedThread(*vm);
    out = &OfIdle(*thread);
    AttachContext(*out);
  }
  thread_state.last_vm_serial = vm->serial;
  thread_state.last_context = out;
  return nullptr;
}

CallbackScope* HostContext::InnermostCallback() {
  void* room = std::exchange(room_for_callback, nullptr);
  return room == nullptr ? callback_ : new (room) CallbackScope(*this, /*for_host_function=*/true);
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
  restrictions -= held_arrays.size();
  for (; !held_arrays.empty(); held_arrays.pop_back()) thread.heap->ExitCritical(thread);
}

void HostContext::Retire() {
  thread.ClearTermination();
  BecomeInnermost();
  {
    Alarm alarm(thread, Alarm::Effect::kTimeout);
    OwnedError no_timer(alarm.Set(kRetireTimeLimit));
    thread.Enter([&] {
      StopBoundary boundary(thread, nullptr);
      ReleaseArrays();
      locals.Restore({1, 0});
      FinishThread(thread);
    });
  }
  CeaseInnermost();
  if (&thread != &vm.core.main_thread()) vm.core.threads().Remove(thread);
}

}  // namespace gangway
