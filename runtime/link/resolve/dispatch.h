// Finding members by name (JVMS 5.4.3), and choosing among overriding methods
// (5.4.6). No access is checked here.
#ifndef GANGWAY_RUNTIME_LINK_RESOLVE_DISPATCH_H_
#define GANGWAY_RUNTIME_LINK_RESOLVE_DISPATCH_H_

#include <string_view>

#include "runtime/object/class.h"
#include "runtime/thread/java_thread.h"

namespace gangway {

// Declared or inherited; null when there is none.
Field* LookUpField(const Class& type, std::string_view name, std::string_view descriptor);
Method* LookUpMethod(const Class& type, std::string_view name, std::string_view descriptor);

inline bool IsFinal(const Method& method) {
  return method.Is(classfile::kAccFinal) || method.holder->Is(classfile::kAccFinal);
}

// Whether every receiver gets this very method.
inline bool IsStaticallyBound(const Method& method) {
  return method.dispatch_index == Method::kNoDispatch || IsFinal(method);
}

// What a virtual or interface call of `resolved` runs on an instance of
// `receiver`, which for a class's method is a subclass of its holder.
Method* SelectMethod(JavaThread& thread, Class& receiver, Method& resolved);
// What invokespecial runs when it starts its search at `type`.
Method* SelectSpecialMethod(JavaThread& thread, Class& type, Method& resolved);

// These two only read the tables, and reach no safepoint. They give null where only SelectMethod
// can tell.
inline Method* FindInterfaceMethod(const Class& receiver, const Method& resolved) {
  const ItableEntry* entry = receiver.FindItable(resolved.holder->id);
  if (entry == nullptr || entry->methods == nullptr) return nullptr;
  return entry->methods[resolved.dispatch_index];
}
inline Method* FindSelectedMethod(Class& receiver, const Method& resolved) {
  if (resolved.holder->is_interface()) return FindInterfaceMethod(receiver, resolved);
  return receiver.vtable()[resolved.dispatch_index];
}

// These two are for a class being defined, whose supertypes and methods are set. The caller must
// refuse one whose vtable comes out longer than Method::kNoDispatch.
void FillVtable(Class& type);
[[nodiscard]] bool BuildItable(Metaspace& space, Arena& arena, Class& type);

// Sets Method::is_overridden for what a new class overrides, before it can have an instance. It may
// reach a safepoint.
void MarkOverridden(JavaThread& thread, Class& type);

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_RESOLVE_DISPATCH_H_
