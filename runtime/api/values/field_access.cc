// gw_field_get and gw_field_set.
#include "runtime/api/calls/entry.h"
#include "runtime/api/values/values.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/fields.h"
#include "runtime/object/handle.h"

namespace gangway {
namespace {

std::string NameOf(const Field& field) { return Cat(field.holder->JavaName(), ".", field.name()); }

// Sets `out` to the object that holds the field. For a static field that is the class's mirror, and
// the class is initialised first. `out` is null after an exception.
gw_error* FindHolder(HostContext& context, const Field& field, const gw_value& object, Local& out) {
  Class& type = *field.holder;
  TypedPlace place;
  place.Set(type);
  Slot slot;
  if (gw_error* error = ToSlot(context, object, place, slot)) {
    return InPlace(error, Cat("The object for ", NameOf(field)));
  }
  if (context.thread.has_exception()) return nullptr;
  if (field.is_static() != (slot.reference == nullptr)) {
    return Misuse(NameOf(field), field.is_static() ? " is static, so its object must be gw_null()"
                                                   : " is not static, but its object is null");
  }
  out.set(slot.reference);
  if (field.is_static() && InitializeClass(context.thread, type)) {
    out.set(MirrorOf(context.thread, type));
  }
  return nullptr;
}

template <typename Body>
gw_error* WithField(gw_vm* vm, gw_field field, const gw_value& object, bool reads, Body body) {
  GW_REQUIRE(vm);
  const FieldAccess* access = vm->fields.Find(field.id);
  if (access == nullptr) return StaleHandle("gw_field");
  auto find_holder = [&](HostContext& context) -> gw_error* {
    Local holder(context.thread);
    GW_TRY(FindHolder(context, access->field, object, holder));
    return holder ? body(context, *access, holder) : nullptr;
  };
  return Enter(vm, find_holder, {.inspects = reads && access->field.holder->is_initialized()});
}

}  // namespace

GW_EXPORT gw_error* gw_field_get(gw_vm* vm, gw_field field, gw_value object, gw_value* out) {
  GW_CLEAR(out);
  auto get = [&](HostContext& context, const FieldAccess& access, Handle holder) -> gw_error* {
    BasicType type = access.field.type;
    if (context.locals.is_full()) return context.TooManyLocals();
    ToValue(context.locals, type, GetValue(context.thread, *holder, access.field.offset, type),
            *out);
    return nullptr;
  };
  return WithField(vm, field, object, /*reads=*/true, get);
}

GW_EXPORT gw_error* gw_field_set(gw_vm* vm, gw_field field, gw_value object, gw_value value) {
  auto set = [&](HostContext& context, const FieldAccess& access, Handle holder) -> gw_error* {
    const Field& target = access.field;
    if (target.Is(classfile::kAccFinal)) return Misuse(NameOf(target), " is final");
    Slot slot;
    if (gw_error* error = ToSlot(context, value, access.value, slot)) {
      return InPlace(error, NameOf(target));
    }
    if (context.thread.has_exception()) return nullptr;
    SetValue(context.thread, *holder, target.offset, target.type, slot);
    if (target.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
    return nullptr;
  };
  return WithField(vm, field, object, /*reads=*/false, set);
}

}  // namespace gangway
