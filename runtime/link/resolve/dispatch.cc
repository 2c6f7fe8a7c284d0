// A vtable holds only methods that classes declare. Whatever resolves to an
// interface's method, a default one too, goes through the itable.
#include "runtime/link/resolve/dispatch.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "runtime/object/exceptions.h"
#include "runtime/vm/compiled_code.h"

namespace gangway {
namespace {

using classfile::kAccProtected;
using classfile::kAccPublic;

bool IsOverridable(const Method& method) {
  return !method.is_static() && !method.is_private() && !method.is_constructor();
}

// Whether a class of any package can override what this slot of the vtable stands for. Overriding
// is transitive (JVMS 5.4.5), so one public or protected method in the slot's past is enough. If
// there was none, all its methods are of one package.
bool IsSlotOpen(Class& type, uint32_t slot) {
  for (Class* each = &type; each != nullptr && slot < each->vtable_length; each = each->super) {
    if (each->vtable()[slot]->Is(kAccPublic | kAccProtected)) return true;
  }
  return false;
}

// Of the superinterfaces' methods, those that no subinterface redeclares.
std::vector<Method*> MaximallySpecific(const Class& type, std::string_view name,
                                       std::string_view descriptor) {
  std::vector<Method*> found;
  for (const ItableEntry& entry : type.itable) {
    Method* method = type.Sibling(entry.interface_id).FindMethod(name, descriptor);
    if (method != nullptr && IsOverridable(*method)) found.push_back(method);
  }
  if (found.size() < 2) return found;
  absl::flat_hash_set<gc::ShapeId> redeclared;
  for (const Method* method : found) {
    // An interface comes first in its own itable.
    for (const ItableEntry& entry : method->holder->itable.get().subspan(1))
      redeclared.insert(entry.interface_id);
  }
  std::erase_if(found, [&](Method* method) { return redeclared.contains(method->holder->id); });
  return found;
}

Thrown ThrowAbstract(JavaThread& thread, const Class& receiver, const Method& resolved) {
  std::string method = DescribeMethod("", resolved.name(), resolved.descriptor());
  std::string holder = resolved.holder->JavaName();
  const char* kind = resolved.holder->is_interface()                ? "interface "
                     : resolved.holder->Is(classfile::kAccAbstract) ? "abstract class "
                                                                    : "class ";
  return Throw(thread, kAbstractMethodError,
               Cat("Receiver class ", receiver.JavaName(),
                   " does not define or inherit an implementation of the resolved method '",
                   resolved.is_abstract() ? "abstract " : "", method, "' of ", kind, holder, "."));
}

Method* SelectDefault(JavaThread& thread, Class& type, const Method& resolved) {
  std::vector<Method*> defaults = MaximallySpecific(type, resolved.name(), resolved.descriptor());
  std::erase_if(defaults, [](Method* method) { return method->is_abstract(); });
  if (defaults.size() == 1) return defaults[0];
  if (defaults.empty()) return ThrowAbstract(thread, type, resolved);
  std::string message = "Conflicting default methods:";
  for (Method* method : defaults) message += Cat(" ", method->holder->name(), ".", method->name());
  return Throw(thread, kIncompatibleClassChangeError, message);
}

Method* SelectInterfaceMethod(JavaThread& thread, Class& receiver, const Method& resolved) {
  for (const Class* type = &receiver; type != nullptr; type = type->super) {
    Method* method = type->FindMethodLike(resolved);
    if (method == nullptr || !IsOverridable(*method)) continue;
    if (!method->Is(kAccPublic))
      return Throw(thread, kIllegalAccessError, Cat("'", method->Describe(), "'"));
    return method;
  }
  return SelectDefault(thread, receiver, resolved);
}

}  // namespace

Field* LookUpField(const Class& type, std::string_view name, std::string_view descriptor) {
  Field* of_class = nullptr;
  for (const Class* each = &type; each != nullptr && of_class == nullptr; each = each->super) {
    Field* field = each->FindField(name, descriptor);
    if (field != nullptr && !field->injected) of_class = field;
  }
  if (of_class != nullptr && of_class->holder == &type) return of_class;
  // The itable lists a class's own superinterfaces first, depth first, and then its superclass's.
  for (const ItableEntry& entry : type.itable) {
    const Class& interface = type.Sibling(entry.interface_id);
    Field* field = interface.FindField(name, descriptor);
    if (field == nullptr) continue;
    if (of_class == nullptr) return field;
    auto reaches = [&](const Class* direct) { return direct->IsSubtypeOf(interface); };
    for (const Class* each = &type; each != of_class->holder; each = each->super) {
      if (std::ranges::any_of(each->interfaces, reaches, &Rel<Class>::get)) return field;
    }
    break;
  }
  return of_class;
}

Method* LookUpMethod(const Class& type, std::string_view name, std::string_view descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->FindMethod(name, descriptor);
    if (method == nullptr) continue;
    bool from_object = type.is_interface() && each != &type;
    if (!from_object || (method->Is(kAccPublic) && !method->is_static())) return method;
  }
  std::vector<Method*> inherited = MaximallySpecific(type, name, descriptor);
  auto concrete =
      std::ranges::find_if(inherited, [](Method* method) { return !method->is_abstract(); });
  if (concrete != inherited.end()) return *concrete;
  return inherited.empty() ? nullptr : inherited[0];
}

Method* SelectMethod(JavaThread& thread, Class& receiver, Method& resolved) {
  const Class& holder = *resolved.holder;
  const ItableEntry* entry = holder.is_interface() ? receiver.FindItable(holder.id) : nullptr;
  if (holder.is_interface() && entry == nullptr) {
    return Throw(thread, kIncompatibleClassChangeError,
                 Cat("Class ", receiver.JavaName(), " does not implement the requested interface ",
                     holder.JavaName()));
  }
  if (resolved.dispatch_index == Method::kNoDispatch) return &resolved;
  Method* selected = FindSelectedMethod(receiver, resolved);
  if (selected == nullptr) {
    selected = SelectInterfaceMethod(thread, receiver, resolved);
    if (selected == nullptr) return nullptr;
    if (entry->methods != nullptr) entry->methods[resolved.dispatch_index] = selected;
  }
  if (selected->is_abstract()) return ThrowAbstract(thread, receiver, resolved);
  return selected;
}

Method* SelectSpecialMethod(JavaThread& thread, Class& type, Method& resolved) {
  Method* selected = nullptr;
  for (const Class* each = &type; each != nullptr && selected == nullptr; each = each->super) {
    Method* method = each->FindMethodLike(resolved);
    bool from_object = type.is_interface() && each != &type;
    if (method != nullptr && !method->is_static() && (!from_object || method->Is(kAccPublic)))
      selected = method;
  }
  if (selected == nullptr) return SelectDefault(thread, type, resolved);
  if (selected->is_abstract())
    return Throw(thread, kAbstractMethodError, Cat("'", selected->Describe(), "'"));
  return selected;
}

void FillVtable(Class& type) {
  Rel<Method>* vtable = type.vtable();
  if (Class* super = type.super) {
    type.vtable_length = super->vtable_length;
    std::copy_n(super->vtable(), type.vtable_length, vtable);
  }
  if (type.is_interface()) {
    uint16_t next = 0;
    for (Method& method : type.methods) {
      if (IsOverridable(method)) method.dispatch_index = next++;
    }
    return;
  }
  for (uint32_t i = 0; i < type.vtable_length; ++i) {
    const Method& inherited = *vtable[i];
    Method* method = type.FindMethodLike(inherited);
    if (method == nullptr || !IsOverridable(*method)) continue;
    const bool open = IsSlotOpen(*type.super, i);
    if (!open && inherited.holder->package != type.package) continue;
    vtable[i] = method;
    // Calls of a package-private method need a slot that other packages cannot override.
    const bool can_share = !open || method->Is(kAccPublic | kAccProtected);
    if (can_share && method->dispatch_index == Method::kNoDispatch)
      method->dispatch_index = static_cast<uint16_t>(i);
  }
  for (Method& method : type.methods) {
    if (!IsOverridable(method) || method.dispatch_index != Method::kNoDispatch || IsFinal(method))
      continue;
    method.dispatch_index = static_cast<uint16_t>(type.vtable_length);
    vtable[type.vtable_length++] = &method;
  }
}

// The compiler sets is_assumed_final and then reads is_overridden, and this does the reverse. So
// at least one of the two sees the other.
void MarkOverridden(JavaThread& thread, Class& type) {
  Class* super = type.super;
  for (uint32_t i = 0; super != nullptr && i < super->vtable_length; ++i) {
    Method& inherited = *super->vtable()[i];
    if (type.vtable()[i].get() == &inherited) continue;
    // A needless store would take a private copy of a page of the snapshot.
    if (!inherited.is_overridden) inherited.is_overridden = true;
    if (inherited.is_assumed_final)
      thread.vm().FindPart<CompiledCode>()->OnOverridden(thread, inherited);
  }
}

bool BuildItable(Metaspace& space, Arena& arena, Class& type) {
  std::vector<gc::ShapeId> ids;
  absl::flat_hash_set<gc::ShapeId> seen;
  auto add = [&](gc::ShapeId id) {
    if (seen.insert(id).second) ids.push_back(id);
  };
  if (type.is_interface()) add(type.id);
  for (const Rel<Class>& direct : type.interfaces) {
    if (seen.contains(direct->id)) continue;
    for (const ItableEntry& entry : direct->itable) add(entry.interface_id);
  }
  if (type.super != nullptr) {
    for (const ItableEntry& entry : type.super->itable) add(entry.interface_id);
  }
  auto* entries = space.New<ItableEntry>(arena, ids.size());
  if (entries == nullptr) return false;
  type.itable = std::span(entries, ids.size());
  for (gc::ShapeId id : ids) {
    ItableEntry& entry = *entries++;
    entry.interface_id = id;
    if (type.Is(classfile::kAccAbstract | classfile::kAccInterface)) continue;
    entry.methods = space.New<Rel<Method>>(
        arena, std::ranges::count_if(type.Sibling(id).methods, IsOverridable));
    if (entry.methods == nullptr) return false;
  }
  return true;
}

}  // namespace gangway
