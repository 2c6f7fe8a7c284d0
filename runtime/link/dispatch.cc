// A vtable holds only methods that classes declare. Whatever resolves to an
// interface's method, a default one too, goes through the itable.
#include "runtime/link/dispatch.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "runtime/object/exceptions.h"

namespace gangway {
namespace {

using classfile::kAccProtected;
using classfile::kAccPublic;

bool IsOverridable(const Method& method) {
  return !method.is_static() && !method.is_private() && !method.is_constructor();
}

Method* FindLike(const Class& type, const Method& model) {
  for (Method& method : type.methods) {
    if (method.signature_hash == model.signature_hash && method.name() == model.name() &&
        method.descriptor() == model.descriptor()) {
      return &method;
    }
  }
  return nullptr;
}

// FindLike for many questions, in time that does not grow with the class.
class MethodIndex {
 public:
  explicit MethodIndex(const Class& type) : type_(type) {
    constexpr size_t kShortList = 32;
    if (type.methods.size() <= kShortList) return;
    for (Method& method : type.methods)
      by_signature_[{method.name(), method.descriptor()}] = &method;
  }

  Method* Find(const Method& model) const {
    if (by_signature_.empty()) return FindLike(type_, model);
    auto found = by_signature_.find({model.name(), model.descriptor()});
    return found == by_signature_.end() ? nullptr : found->second;
  }

 private:
  const Class& type_;
  absl::flat_hash_map<std::pair<std::string_view, std::string_view>, Method*> by_signature_;
};

// Of the superinterfaces' methods, those that no subinterface redeclares.
std::vector<Method*> MaximallySpecific(const Class& type, std::string_view name,
                                       std::string_view descriptor) {
  std::vector<Method*> found;
  for (const ItableEntry& entry : type.itable) {
    Method* method = type.Sibling(entry.interface_id).FindMethod(name, descriptor);
    if (method == nullptr || !IsOverridable(*method)) continue;
    const Class& holder = *method->holder;
    if (std::ranges::any_of(found,
                            [&](Method* other) { return other->holder->IsSubtypeOf(holder); }))
      continue;
    std::erase_if(found, [&](Method* other) { return holder.IsSubtypeOf(*other->holder); });
    found.push_back(method);
  }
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
    Method* method = FindLike(*type, resolved);
    if (method == nullptr || !IsOverridable(*method)) continue;
    if (!method->Is(kAccPublic))
      return Throw(thread, kIllegalAccessError, Cat("'", method->Describe(), "'"));
    return method;
  }
  return SelectDefault(thread, receiver, resolved);
}

}  // namespace

Field* LookUpField(const Class& type, std::string_view name, std::string_view descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    if (Field* field = each->FindField(name, descriptor); field != nullptr && !field->injected)
      return field;
    // The itable lists a class's own superinterfaces first, depth first.
    const Class* super = each->super;
    for (const ItableEntry& entry : each->itable) {
      const Class& interface = each->Sibling(entry.interface_id);
      Field* field = interface.FindField(name, descriptor);
      if (field == nullptr) continue;
      auto reaches = [&](const Class* direct) { return direct->IsSubtypeOf(interface); };
      if (super == nullptr || std::ranges::any_of(each->interfaces, reaches, &Rel<Class>::get))
        return field;
    }
  }
  return nullptr;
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
    if (entry->methods != nullptr) (&*entry->methods)[resolved.dispatch_index] = selected;
  }
  if (selected->is_abstract()) return ThrowAbstract(thread, receiver, resolved);
  return selected;
}

Method* SelectSpecialMethod(JavaThread& thread, Class& type, Method& resolved) {
  Method* selected = nullptr;
  for (const Class* each = &type; each != nullptr && selected == nullptr; each = each->super) {
    Method* method = FindLike(*each, resolved);
    bool from_object = type.is_interface() && each != &type;
    if (method != nullptr && !method->is_static() && (!from_object || method->Is(kAccPublic)))
      selected = method;
  }
  if (selected == nullptr) return SelectDefault(thread, type, resolved);
  if (selected->is_abstract())
    return Throw(thread, kAbstractMethodError, Cat("'", selected->Describe(), "'"));
  return selected;
}

bool FillVtable(Class& type) {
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
    return true;
  }
  MethodIndex declared(type);
  for (uint32_t i = 0; i < type.vtable_length; ++i) {
    const Method& inherited = *vtable[i];
    Method* method = declared.Find(inherited);
    if (method == nullptr || !IsOverridable(*method)) continue;
    if (!inherited.Is(kAccPublic | kAccProtected) && inherited.holder->package != type.package)
      continue;
    vtable[i] = method;
    if (method->dispatch_index == Method::kNoDispatch)
      method->dispatch_index = static_cast<uint16_t>(i);
  }
  for (Method& method : type.methods) {
    if (!IsOverridable(method) || method.dispatch_index != Method::kNoDispatch || IsFinal(method))
      continue;
    if (type.vtable_length == Method::kNoDispatch) return false;
    method.dispatch_index = static_cast<uint16_t>(type.vtable_length);
    vtable[type.vtable_length++] = &method;
  }
  return true;
}

bool BuildItable(Metaspace& space, Class& type) {
  std::vector<gc::ShapeId> ids;
  absl::flat_hash_set<gc::ShapeId> seen;
  auto add = [&](gc::ShapeId id) {
    if (seen.insert(id).second) ids.push_back(id);
  };
  if (type.is_interface()) add(type.id);
  for (const Rel<Class>& direct : type.interfaces) {
    for (const ItableEntry& entry : direct->itable) add(entry.interface_id);
  }
  if (type.super != nullptr) {
    for (const ItableEntry& entry : type.super->itable) add(entry.interface_id);
  }
  auto* entries = space.New<ItableEntry>(type.owner->arena, ids.size());
  if (entries == nullptr) return false;
  type.itable = std::span(entries, ids.size());
  for (gc::ShapeId id : ids) {
    ItableEntry& entry = *entries++;
    entry.interface_id = id;
    if (type.Is(classfile::kAccAbstract | classfile::kAccInterface)) continue;
    entry.methods = space.New<Rel<Method>>(
        type.owner->arena, std::ranges::count_if(type.Sibling(id).methods, IsOverridable));
    if (entry.methods == nullptr) return false;
  }
  return true;
}

}  // namespace gangway
