// Converts between the host's tagged values and the VM's slots.
#ifndef GANGWAY_RUNTIME_API_VALUES_VALUES_H_
#define GANGWAY_RUNTIME_API_VALUES_VALUES_H_

#include <cstring>
#include <string_view>

#include "gc/root_storage.h"
#include "runtime/api/calls/host_context.h"
#include "runtime/api/calls/members.h"

namespace gangway {

// Text is converted about this many bytes or characters at a time, so that no copy is large.
inline constexpr size_t kTextPiece = size_t{16} << 10;

static_assert(GW_BOOLEAN == static_cast<int>(BasicType::kBoolean) &&
              GW_OBJECT == static_cast<int>(BasicType::kReference));

inline gw_type TagOf(BasicType type) { return static_cast<gw_type>(type); }
// The name of the enumerator, such as "GW_INT".
const char* TagName(gw_type tag);

inline void ToPrimitiveValue(BasicType type, Slot slot, gw_value& out) {
  out.type = TagOf(type);
  out.as.j = static_cast<int64_t>(slot.bits);
}

// A reference becomes a local.
inline void ToValue(LocalTable& locals, BasicType type, Slot slot, gw_value& out) {
  ToPrimitiveValue(type, type == BasicType::kReference ? Slot{locals.Add(slot.reference).id} : slot,
                   out);
}

// For a value that is known to be of this primitive type.
inline Slot PrimitiveSlot(gw_type type, const gw_value& value) {
  if (type == GW_INT) [[likely]]
    return Slot::Of(value.as.i);
  switch (type) {
    case GW_BOOLEAN:
      return Slot::Of(value.as.b != 0);
    case GW_BYTE:
      return Slot::Of(value.as.b);
    case GW_CHAR:
      return Slot::Of(value.as.c);
    case GW_SHORT:
      return Slot::Of(value.as.s);
    case GW_FLOAT:
      return Slot::Of(value.as.f);
    default:
      return Slot::Of(value.as.j);
  }
}

// The part of ToSlot for references, and for values of the wrong type.
gw_error* ToReferenceSlot(HostContext& context, const gw_value& value, const TypedPlace& place,
                          Slot& out);

// Checks a value against the type of its place, and converts it. For a reference it may reach a
// safepoint and throw, and the slot it gives is raw.
inline gw_error* ToSlot(HostContext& context, const gw_value& value, const TypedPlace& place,
                        Slot& out) {
  if (value.type != TagOf(place.type) || value.type == GW_OBJECT) {
    return ToReferenceSlot(context, value, place, out);
  }
  out = PrimitiveSlot(value.type, value);
  return nullptr;
}

// Says where the value of a failed ToSlot was going.
[[gnu::cold]] gw_error* InPlace(gw_error* error, std::string_view place);

// Refuses text that is not UTF-8. If the allocation throws, `out` is null and there is no error.
gw_error* NewStringFromHost(JavaThread& thread, const char* utf8, size_t length, Object*& out);
// Refuses a length that no Java array can have.
gw_error* CheckArrayLength(size_t length);

// These three keep the host's strong roots, weak roots and loans, and reach no safepoint. `type` is
// the name of the handle's type, for an error's text.
gw_error* AddToRootTable(JavaThread& thread, RootTable& table, gc::RootKind kind, Object* object,
                         uint64_t& id);
gw_error* ReadRootTable(JavaThread& thread, RootTable& table, const char* type, uint64_t id,
                        Object*& out);
gw_error* RemoveFromRootTable(JavaThread& thread, RootTable& table, const char* type, uint64_t id);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_API_VALUES_VALUES_H_
