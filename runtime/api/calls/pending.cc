#include "runtime/api/calls/pending.h"

#include "base/mutex.h"
#include "runtime/api/calls/host_context.h"
#include "runtime/api/values/values.h"
#include "runtime/thread/task/task.h"

namespace gangway {
namespace {

void Answer(gw_pending* pending) {
  ScopedLock lock(pending->mutex);
  pending->answered.store(true, std::memory_order_release);
  if (pending->thread != nullptr) return pending->thread->Wake();
  lock.Unlock();
  delete pending;
}

}  // namespace

GW_EXPORT gw_error* gw_suspend(gw_vm* vm, gw_pending** out) {
  GW_CLEAR(out);
  GW_REQUIRE(vm);
  HostContext* context = HostContext::FindEntered(*vm);
  CallbackScope* callback = context == nullptr ? nullptr : context->InnermostCallback();
  if (callback == nullptr || !callback->is_host_function) {
    return Misuse("gw_suspend is for host functions of this VM");
  }
  JavaThread& thread = context->thread;
  if (thread.host.task == nullptr && thread.host.in_call.load(std::memory_order_relaxed)) {
    return Misuse("A plain call cannot be suspended: make it a task, with gw_task_new");
  }
  if (thread.host.task != nullptr && thread.host.task->pins > 0) {
    return Misuse("A task cannot be suspended while another VM is between it and this function");
  }
  if (callback->pending != nullptr)
    return Misuse("This host function has called gw_suspend already");
  *out = callback->pending = new gw_pending{&thread};
  return nullptr;
}

GW_EXPORT void gw_complete(gw_pending* pending, gw_value value) {
  if (pending == nullptr) return;
  if ((value.type == GW_TEXT || value.type == GW_BYTES) && value.as.span.data != nullptr) {
    if (gw_error* error = CheckArrayLength(value.as.span.length)) return gw_fail(pending, error);
    if (!TryReserve(pending->bytes, value.as.span.length))
      return gw_fail(pending, NoMemoryInProcess());
    pending->bytes.assign(static_cast<const char*>(value.as.span.data), value.as.span.length);
    value.as.span.data = pending->bytes.data();
  }
  pending->value = value;
  Answer(pending);
}

GW_EXPORT void gw_fail(gw_pending* pending, gw_error* error) {
  if (pending == nullptr) return gw_error_free(error);
  pending->error.reset(error != nullptr ? error : NullArgument("error"));
  Answer(pending);
}

}  // namespace gangway

void gw_pending::Leave::operator()(gw_pending* pending) const {
  gangway::ScopedLock lock(pending->mutex);
  pending->thread = nullptr;
  if (!pending->answered.load(std::memory_order_relaxed)) return;
  lock.Unlock();
  delete pending;
}
