// Carries failures across the C API in both directions. A guest's exception or a termination
// becomes a gw_error for the host, and an error that a host function returns becomes an exception.
#ifndef GANGWAY_RUNTIME_API_CALLS_FAILURES_H_
#define GANGWAY_RUNTIME_API_CALLS_FAILURES_H_

#include "runtime/api/calls/host_context.h"
#include "runtime/thread/stop/stop_boundary.h"

namespace gangway {

// Gives the outcome of a call that ends with an exception or a request pending. `error` is what its
// body returned. The exception is no longer pending afterwards.
// After a termination it also releases the monitors that the call still holds. If the thread was
// stopped where that may have left shared state inconsistent, it marks the VM as damaged.
[[gnu::cold]] gw_error* FinishCall(HostContext& context, const StopBoundary& call, gw_error* error);

// The error for a VM whose guest has exited, or that is damaged. Null while guest code may run.
gw_error* ExplainUnusable(gw_vm& vm);
// The error for when ThreadList::Add has failed.
gw_error* ExplainRefusedThread(gw_vm& vm);

// Throws what the host returned from the native method `from`.
[[gnu::cold]] void ThrowHostError(HostContext& context, const Method& from, OwnedError error);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_FAILURES_H_
