// The steps of a call from the host to a Java method, which gw_call and tasks share. A step that
// throws leaves the exception pending, and returns no error.
#ifndef GANGWAY_RUNTIME_API_CALLS_METHOD_CALLS_H_
#define GANGWAY_RUNTIME_API_CALLS_METHOD_CALLS_H_

#include <cstddef>

#include "runtime/api/calls/host_context.h"
#include "runtime/api/calls/members.h"

namespace gangway {

inline constexpr size_t kMaxArgumentSlots = 256;

// Looks up the handle, and checks the number of arguments.
gw_error* FindSignature(gw_vm* vm, gw_method method, const gw_value* arguments, size_t count,
                        const HostSignature*& out);

// Checks the arguments and lays them out in `slots`, leaving the first free for a constructor's
// receiver. Converting one argument may move the objects of the others, so the slot of a reference
// holds the id of a new local, until CallPrepared reads that.
gw_error* PrepareArguments(HostContext& context, const HostSignature& signature,
                           const gw_value* arguments, Slot* slots);

// Calls `visit` with each slot that PrepareArguments has given a reference.
template <typename Visitor>
void ForEachReference(const HostSignature& signature, Slot* slots, Visitor visit) {
  if (signature.is_constructor) ++slots;
  for (const TypedPlace& parameter : signature.parameters) {
    if (parameter.type == BasicType::kReference) visit(*slots);
    slots += classfile::SlotCount(parameter.type);
  }
}

// Initialises the class, selects the receiver's override and calls it. A reference result is raw.
Slot CallPrepared(HostContext& context, const HostSignature& signature, Slot* slots);

inline BasicType ResultType(const HostSignature& signature) {
  return signature.is_constructor ? BasicType::kReference : signature.result.type;
}

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_CALLS_METHOD_CALLS_H_
