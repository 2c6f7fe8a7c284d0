// Turns exceptions and terminations into errors, and errors into exceptions.
#ifndef GANGWAY_RUNTIME_CAPI_FAILURES_H_
#define GANGWAY_RUNTIME_CAPI_FAILURES_H_

#include <cstddef>
#include <cstdint>

#include "runtime/capi/host_context.h"

namespace gangway {

// What a thread held when the host called, and so may still hold afterwards.
struct Holdings {
  explicit Holdings(const JavaThread& thread)
      : monitors(thread.locks.size()), locks(thread.owned_locks), linking(thread.linking_depth) {}

  size_t monitors;
  int32_t locks;
  uint32_t linking;
};

// Takes the pending exception. After a termination, also releases what the call
// left locked, and marks the VM as damaged if there was any.
[[gnu::cold]] gw_error* TakeFailure(HostContext& context, Holdings before);

// Null while guest code may run.
gw_error* ExplainUnusable(gw_vm& vm);
// For when ThreadList::Add has failed.
gw_error* ExplainRefusedThread(gw_vm& vm);

// Throws what the host returned from the native method `from`.
[[gnu::cold]] void ThrowHostError(HostContext& context, const Method& from, OwnedError error);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_CAPI_FAILURES_H_
