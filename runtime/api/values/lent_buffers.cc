// gw_buffer_lend and gw_buffer_revoke. A gw_loan is a root for the buffer's scope, which
// runtime/jdk/hosting/lent_memory.h explains.
#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/jdk/hosting/lent_memory.h"

namespace gangway {

GW_EXPORT gw_error* gw_buffer_lend(gw_vm* vm, void* memory, size_t length, gw_access access,
                                   gw_local* buffer, gw_loan* loan) {
  GW_CLEAR(buffer);
  GW_CLEAR(loan);
  GW_REQUIRE(memory);
  GW_TRY(CheckArrayLength(length));
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    if (context.locals.is_full()) return context.TooManyLocals();
    Local scope(thread, NewLentScope(thread));
    if (!scope) return nullptr;
    Object* made = NewLentBuffer(thread, scope, memory, static_cast<int32_t>(length),
                                 /*writable=*/access == GW_READ_WRITE);
    if (made == nullptr) return nullptr;
    const NoSafepointScope no_safepoint(thread);
    GW_TRY(AddToRootTable(thread, vm->loans, gc::RootKind::kStrong, *scope, loan->id));
    return context.NewLocal(made, *buffer);
  });
}

GW_EXPORT gw_error* gw_buffer_revoke(gw_vm* vm, gw_loan loan) {
  auto revoke = [&](HostContext& context) -> gw_error* {
    JavaThread& thread = context.thread;
    Object* scope = nullptr;
    GW_TRY(ReadRootTable(thread, vm->loans, "gw_loan", loan.id, scope));
    RevokeLentScope(thread, Local(thread, scope));
    return RemoveFromRootTable(thread, vm->loans, "gw_loan", loan.id);
  };
  return Enter(vm, revoke, {.inspects = true});
}

}  // namespace gangway
