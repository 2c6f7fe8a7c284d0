// The API's functions for scopes, roots and weak roots, and for comparing objects.
#include <utility>

#include "base/mutex.h"
#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/object/fields.h"

namespace gangway {
namespace {

// Does what SetRoot does, but can be inlined into gw_root_new and gw_root_free.
void Store(JavaThread& thread, gc::RootId root, Object* object) {
  gc::WithPolicy(thread.collector, [&]<typename P>(P) {
    P::StoreRoot(thread, static_cast<typename P::Field*>(thread.heap->roots().slot(root)), object);
  });
}

}  // namespace

gw_error* AddToRootTable(JavaThread& thread, RootTable& table, gc::RootKind kind, Object* object,
                         uint64_t& id) {
  ScopedLock lock(table.lock);
  gc::RootId* root = table.handles.Add(id);
  if (root == nullptr && !table.handles.is_full()) return NoMemoryInProcess();
  if (root == nullptr) return Misuse("The VM has ", HandleIds::kCapacity, " roots: free some");
  if (*root == 0) *root = AddRoot(thread, kind, nullptr);
  if (*root == 0) {
    table.handles.Remove(std::exchange(id, 0));
    return NoMemoryFor("a root");
  }
  Store(thread, *root, object);
  return nullptr;
}

gw_error* ReadRootTable(JavaThread& thread, RootTable& table, const char* type, uint64_t id,
                        Object*& out) {
  ScopedLock lock(table.lock);
  const gc::RootId* root = table.handles.Find(id);
  if (root == nullptr) return StaleHandle(type);
  out = GetRoot(thread, *root);
  return nullptr;
}

gw_error* RemoveFromRootTable(JavaThread& thread, RootTable& table, const char* type, uint64_t id) {
  ScopedLock lock(table.lock);
  const gc::RootId* root = table.handles.Remove(id);
  if (root == nullptr) return StaleHandle(type);
  Store(thread, *root, nullptr);
  return nullptr;
}

namespace {

struct RootType {
  RootTable gw_vm::* table;
  gc::RootKind kind;
  const char* name;
};
constexpr RootType kStrong = {&gw_vm::roots, gc::RootKind::kStrong, "gw_root"};
constexpr RootType kWeak = {&gw_vm::weak_roots, gc::RootKind::kWeak, "gw_weak"};

template <const RootType& Type, typename Root>
gw_error* NewRoot(gw_vm* vm, gw_local local, Root* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) {
    Object* object = nullptr;
    GW_TRY(context.GetLocal(local, object));
    return AddToRootTable(context.thread, vm->*Type.table, Type.kind, object, out->id);
  });
}

template <const RootType& Type>
gw_error* ReadRoot(gw_vm* vm, uint64_t id, gw_local* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) {
    Object* object = nullptr;
    GW_TRY(ReadRootTable(context.thread, vm->*Type.table, Type.name, id, object));
    return context.NewLocal(object, *out);
  });
}

template <const RootType& Type>
gw_error* FreeRoot(gw_vm* vm, uint64_t id) {
  if (id == 0) return nullptr;
  return Access(vm, [&](HostContext& context) {
    return RemoveFromRootTable(context.thread, vm->*Type.table, Type.name, id);
  });
}

}  // namespace

GW_EXPORT gw_error* gw_scope_open(gw_vm* vm, gw_scope* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) -> gw_error* {
    if (context.locals.is_full()) return context.TooManyLocals();
    *out = context.locals.OpenScope();
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_scope_close(gw_vm* vm, gw_scope scope) {
  return Access(vm, [&](HostContext& context) -> gw_error* {
    if (context.locals.CloseScope(scope)) return nullptr;
    return Misuse("This gw_scope is not the innermost one that is open on this thread");
  });
}

GW_EXPORT __attribute__((flatten)) gw_error* gw_root_new(gw_vm* vm, gw_local object, gw_root* out) {
  return NewRoot<kStrong>(vm, object, out);
}

GW_EXPORT gw_error* gw_root_get(gw_vm* vm, gw_root root, gw_local* out) {
  return ReadRoot<kStrong>(vm, root.id, out);
}

GW_EXPORT __attribute__((flatten)) gw_error* gw_root_free(gw_vm* vm, gw_root root) {
  return FreeRoot<kStrong>(vm, root.id);
}

GW_EXPORT gw_error* gw_weak_new(gw_vm* vm, gw_local object, gw_weak* out) {
  return NewRoot<kWeak>(vm, object, out);
}

GW_EXPORT gw_error* gw_weak_get(gw_vm* vm, gw_weak weak, gw_local* out) {
  return ReadRoot<kWeak>(vm, weak.id, out);
}

GW_EXPORT gw_error* gw_weak_free(gw_vm* vm, gw_weak weak) { return FreeRoot<kWeak>(vm, weak.id); }

GW_EXPORT gw_error* gw_is_same(gw_vm* vm, gw_local first, gw_local second, bool* out) {
  GW_CLEAR(out);
  return Access(vm, [&](HostContext& context) -> gw_error* {
    Object* one = nullptr;
    Object* other = nullptr;
    GW_TRY(context.GetLocal(first, one));
    GW_TRY(context.GetLocal(second, other));
    *out = one == other;
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_is_instance(gw_vm* vm, gw_local object, const char* class_name, bool* out) {
  GW_CLEAR(out);
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    Class* type = nullptr;
    GW_TRY(FindClass(context, class_name, type));
    if (type == nullptr) return nullptr;
    Object* instance = nullptr;
    GW_TRY(context.GetLocal(object, instance));
    *out = instance != nullptr && context.thread.ClassOf(instance).IsSubtypeOf(*type);
    return nullptr;
  });
}

}  // namespace gangway
