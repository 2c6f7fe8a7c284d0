// Turns exceptions and terminations into errors, and errors into exceptions.
#ifndef GANGWAY_RUNTIME_API_CALLS_FAILURES_H_
#define GANGWAY_RUNTIME_API_CALLS_FAILURES_H_

#include "runtime/api/calls/host_context.h"
#include "runtime/thread/stop/stop_boundary.h"

namespace gangway {

// For a call that ends with an exception or a request pending, and has given `error` so far. Takes
// the exception. After a termination, also releases what the call left locked, and marks the VM as
// damaged if there was any.
[[gnu::cold]] gw_error* FinishCall(HostContext& context, const StopBoundary& call, gw_error* error);

// Null while guest code may run.
gw_error* ExplainUnusable(gw_vm& vm);
// For when ThreadList::Add has failed.
gw_error* ExplainRefusedThread(gw_vm& vm);

// Throws what the host returned from the native method `from`.
[[gnu::cold]] void ThrowHostError(HostContext& context, const Method& from, OwnedError error);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_FAILURES_H_
