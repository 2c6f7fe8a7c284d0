#include "runtime/api/calls/members.h"

#include <algorithm>

#include "base/mutex.h"
#include "runtime/api/calls/declaration.h"
#include "runtime/api/calls/entry.h"
#include "runtime/classfile/modified_utf8.h"
#include "runtime/jdk/class_path/application_loader.h"
#include "runtime/link/load/class_loading.h"
#include "runtime/link/resolve/initialization.h"
#include "runtime/object/exceptions.h"
#include "runtime/options/options.h"

namespace gangway {
namespace {

constexpr size_t kMaxSuggestions = 8;
constexpr size_t kMaxSpellingBytes = 65535;

Class* PrimitiveClass(JavaThread& thread, std::string_view name) {
  for (Class* type : thread.universe().basic_classes) {
    if (type->is_primitive() && type->type != BasicType::kVoid && type->name() == name) return type;
  }
  return nullptr;
}

// Null with nothing pending if there is no such class. A nested class may be written with a dot, so
// after "Map.Entry" it tries "Map$Entry".
Class* LoadByJavaName(JavaThread& thread, std::string name) {
  for (;;) {
    Class* type = LoadApplicationClass(thread, name);
    if (!IsPending(thread, kClassNotFoundException)) return type;
    thread.TakeException();
    size_t dot = name.rfind('.');
    if (dot == std::string::npos) return nullptr;
    name[dot] = '$';
  }
}

// The class, its superclasses and then its interfaces.
std::vector<Class*> SearchOrder(Class& type) {
  std::vector<Class*> order;
  for (Class* at = &type; at != nullptr; at = at->super) order.push_back(at);
  for (const ItableEntry& entry : type.itable) order.push_back(&type.Sibling(entry.interface_id));
  return order;
}

std::string_view SpeltName(const Member& member) {
  if (member.name() != "<init>") return member.name();
  std::string_view name = member.holder->name();
  return name.substr(name.find_last_of("/$") + 1);
}

std::string Spell(const Field& field) {
  return Cat(field.is_static() ? "static " : "", classfile::JavaTypeName(field.descriptor()), " ",
             field.name());
}

std::string Spell(const Method& method) {
  std::string text = method.is_static() ? "static " : "";
  if (!method.is_constructor()) {
    text += classfile::JavaTypeName(classfile::ReturnDescriptor(method.descriptor())) + " ";
  }
  text += Cat(SpeltName(method), "(");
  for (std::string_view parameter : classfile::Parameters(method.descriptor())) {
    text += Cat(text.ends_with('(') ? "" : ", ", classfile::JavaTypeName(parameter));
  }
  return text + ")";
}

bool IsVisible(const Field& field, const Class& /*from*/) { return !field.injected; }

bool IsVisible(const Method& method, const Class& from) {
  return method.is_constructor() ? method.holder.get() == &from
                                 : method.name() != "<clinit>" && !method.Is(classfile::kAccBridge);
}

bool Matches(const Declaration& wanted, const Field& field) {
  return wanted.name == field.name() && wanted.type.Matches(field.descriptor());
}

bool Matches(const Declaration& wanted, const Method& method) {
  bool named = method.is_constructor()
                   ? wanted.type.name.empty() &&
                         TypeSpelling{wanted.name}.Matches(Cat("L", method.holder->name(), ";"))
                   : wanted.name == method.name() &&
                         wanted.type.Matches(classfile::ReturnDescriptor(method.descriptor()));
  if (!named || !wanted.parameters) return named;
  auto next = wanted.parameters->begin();
  for (std::string_view parameter : classfile::Parameters(method.descriptor())) {
    if (next == wanted.parameters->end() || !(next++)->Matches(parameter)) return false;
  }
  return next == wanted.parameters->end();
}

template <typename T>
std::string List(const std::vector<T*>& members) {
  std::string text;
  for (size_t i = 0; i < members.size() && i < kMaxSuggestions; ++i) {
    text += Cat("\n  ", classfile::ModifiedUtf8ToUtf8(Spell(*members[i])));
  }
  return text;
}

// Takes the match in the nearest class that has any. If there is none, the error suggests members
// with similar names, or else lists those of the class.
template <typename T>
gw_error* FindMember(HostContext& context, const char* class_name, const char* declaration,
                     RelSpan<T> Class::* members, T*& out) {
  constexpr bool kIsField = std::is_same_v<T, Field>;
  GW_REQUIRE(declaration);
  if (std::string_view(declaration).size() > kMaxSpellingBytes)
    return Misuse("The declaration is longer than ", kMaxSpellingBytes, " bytes");
  std::optional<Declaration> wanted =
      Declaration::Parse(classfile::Utf8ToModifiedUtf8(declaration));
  if (!wanted || (kIsField && wanted->parameters)) {
    return Misuse("\"", declaration, "\" is not a declaration such as \"",
                  kIsField ? "int count" : "int add(int, int)", "\"");
  }
  Class* type = nullptr;
  GW_TRY(FindClass(context, class_name, type));
  if (type == nullptr) return nullptr;

  std::vector<T*> matches;
  std::vector<T*> alike;
  // Members with the very name asked for come first in `alike`. This counts them.
  ptrdiff_t same_name = 0;
  std::vector<T*> own;
  for (Class* holder : SearchOrder(*type)) {
    for (T& member : holder->*members) {
      if (!IsVisible(member, *type)) continue;
      if (Matches(*wanted, member)) matches.push_back(&member);
      if (wanted->name == SpeltName(member)) {
        alike.insert(alike.begin() + same_name++, &member);
      } else if (AreNamesAlike(wanted->name, SpeltName(member))) {
        alike.push_back(&member);
      }
      if (holder == type) own.push_back(&member);
    }
    if (matches.size() > 1) return Misuse("\"", declaration, "\" could be any of:", List(matches));
    if (matches.size() == 1) {
      out = matches[0];
      return nullptr;
    }
  }
  std::string advice = alike.empty() ? "It declares:" + List(own) : "Near matches:" + List(alike);
  return Error(GW_ERROR_NOT_FOUND, type->TypeName(), " has no ", kIsField ? "field" : "method",
               " \"", declaration, "\". ",
               alike.empty() && own.empty() ? "It declares none." : advice);
}

// Looking a member up again gives the same handle, so that it costs no memory.
template <typename T>
uint64_t HandleOf(gw_vm& vm, const Member& member, PermanentTable<T>& table,
                  std::unique_ptr<T> entry) {
  ScopedLock lock(vm.mutex);
  uint64_t& id = vm.member_ids[&member];
  if (id == 0) id = table.Add(std::move(entry));
  return id;
}

}  // namespace

HostSignature::HostSignature(Method& of)
    : method(of),
      is_constructor(of.is_constructor()),
      has_receiver(!of.is_static() && !is_constructor),
      count(classfile::ParameterCount(of.descriptor()) + (has_receiver ? 1 : 0)),
      parameters(count) {
  Class& holder = *method.holder;
  auto next = parameters.begin();
  if (has_receiver) (next++)->Set(holder);
  for (std::string_view parameter : classfile::Parameters(method.descriptor())) {
    (next++)->Set(*holder.loader, parameter);
  }
  result.Set(*holder.loader, classfile::ReturnDescriptor(method.descriptor()));
  auto is_reference = [](const TypedPlace& place) { return place.type == BasicType::kReference; };
  has_only_primitives =
      !is_constructor && !is_reference(result) && std::ranges::none_of(parameters, is_reference);
}

gw_error* FindClass(HostContext& context, const char* name, Class*& out) {
  if (name == nullptr) return NullArgument("class_name");
  JavaThread& thread = context.thread;
  std::string_view element = name;
  size_t dimensions = 0;
  for (; element.ends_with("[]"); element.remove_suffix(2)) ++dimensions;
  if (element.size() > kMaxSpellingBytes || dimensions > classfile::kMaxArrayDimensions ||
      std::ranges::count(element, '.') > UINT8_MAX) {
    return Misuse("The name of the class is longer than Java allows");
  }
  out = PrimitiveClass(thread, element);
  if (out == nullptr) out = LoadByJavaName(thread, std::string(element));
  if (out == nullptr && !thread.has_exception()) {
    const std::string& path = thread.vm().options().class_path;
    return Error(GW_ERROR_NOT_FOUND, "No class ", element, " is on the class path, \"", path,
                 "\". Give its name with its package, and its folder or jar to "
                 "gw_config_add_class_path");
  }
  for (; out != nullptr && dimensions > 0; --dimensions) out = ArrayClassOf(thread, *out);
  return nullptr;
}

gw_error* FindMethod(HostContext& context, const char* class_name, const char* declaration,
                     Method*& out) {
  return FindMember(context, class_name, declaration, &Class::methods, out);
}

GW_EXPORT gw_error* gw_find_method(gw_vm* vm, const char* class_name, const char* declaration,
                                   gw_method* out) {
  GW_CLEAR(out);
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    Method* method = nullptr;
    GW_TRY(FindMethod(context, class_name, declaration, method));
    if (method == nullptr) return nullptr;
    if (method->is_constructor() && method->holder->Is(classfile::kAccAbstract)) {
      return Misuse(class_name, " is abstract, so it cannot be constructed");
    }
    out->id = HandleOf(*vm, *method, vm->methods, std::make_unique<HostSignature>(*method));
    return nullptr;
  });
}

GW_EXPORT gw_error* gw_class_initialize(gw_vm* vm, const char* class_name, uint64_t nanoseconds) {
  auto initialize = [&](HostContext& context) -> gw_error* {
    Class* type = nullptr;
    GW_TRY(FindClass(context, class_name, type));
    if (type != nullptr) static_cast<void>(InitializeClass(context.thread, *type));
    return nullptr;
  };
  return Enter(vm, initialize, {.time_limit = nanoseconds, .has_budget = false});
}

GW_EXPORT gw_error* gw_find_field(gw_vm* vm, const char* class_name, const char* declaration,
                                  gw_field* out) {
  GW_CLEAR(out);
  return Enter(vm, [&](HostContext& context) -> gw_error* {
    Field* field = nullptr;
    GW_TRY(FindMember(context, class_name, declaration, &Class::fields, field));
    if (field == nullptr) return nullptr;
    out->id = HandleOf(*vm, *field, vm->fields, std::make_unique<FieldAccess>(*field));
    return nullptr;
  });
}

}  // namespace gangway
