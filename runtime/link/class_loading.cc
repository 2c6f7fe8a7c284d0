#include "runtime/link/class_loading.h"

#include "runtime/calls.h"
#include "runtime/classfile/jimage.h"
#include "runtime/link/class_builder.h"
#include "runtime/link/class_path/class_path.h"
#include "runtime/link/class_registry.h"
#include "runtime/link/modules.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/monitors.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// Goes from the name of an array class to the class, by way of its element's.
template <typename FindElement, typename ArrayOf>
Class* WalkArrayName(JavaThread& thread, std::string_view name, FindElement find_element,
                     ArrayOf array_of) {
  if (!classfile::IsValidFieldDescriptor(name)) return nullptr;
  size_t dimensions = name.find_first_not_of('[');
  Class* type = name[dimensions] == 'L'
                    ? find_element(name.substr(dimensions + 1, name.size() - dimensions - 2))
                    : &thread.universe().ClassOfType(classfile::TypeOf(name[dimensions]));
  for (; type != nullptr && dimensions > 0; --dimensions) type = array_of(*type);
  return type;
}

// Null with nothing pending when the loader's answer is no class of that name.
Class* AskLoader(JavaThread& thread, LoaderData& loader, std::string_view name) {
  Local object(thread, LoaderObject(thread, loader));
  Local java_name(thread, NewString(thread, classfile::BinaryName(name)));
  if (!java_name) return nullptr;
  // A loader that is not parallel capable counts on being locked.
  bool locks = GetField<Object*>(thread, *object, "parallelLockMap") == nullptr;
  if (locks && !EnterMonitor(thread, object)) return nullptr;
  size_t held = thread.locks.size();
  Class* type = FindLoadedClass(thread, loader, name);
  if (type == nullptr) {
    ++thread.linking_depth;
    Local mirror(thread, CallVirtual(thread, object, "loadClass",
                                     "(Ljava/lang/String;)Ljava/lang/Class;", java_name)
                             .reference);
    // Left raised, it tells a termination's caller that a load was cut short.
    if (thread.termination() == Termination::kNone) --thread.linking_depth;
    Class* answer = mirror ? &ClassOfMirror(thread, *mirror) : nullptr;
    if (answer != nullptr && answer->name() == name && !answer->Has(Class::kHidden) &&
        !answer->is_primitive()) {
      type = FindLoadedClass(thread, loader, name);
      if (type == nullptr) type = RecordClass(thread, loader, *answer, false);
    }
  }
  if (locks) ReleaseMonitors(thread, held - 1);
  return type;
}

Class* LoadOrNull(JavaThread& thread, LoaderData& loader, std::string_view name) {
  if (name.starts_with('[')) {
    return WalkArrayName(
        thread, name, [&](std::string_view element) { return LoadOrNull(thread, loader, element); },
        [&](Class& component) { return ArrayClassOf(thread, component); });
  }
  if (Class* type = FindLoadedClass(thread, loader, name)) return type;
  if (loader.kind != LoaderData::Kind::kBoot) {
    // The built-in loaders leave the boot loader's packages to it.
    Class* type = loader.is_permanent() ? LoadBootClassOrNull(thread, name) : nullptr;
    if (type != nullptr) return RecordClass(thread, loader, *type, false);
    if (loader.kind == LoaderData::Kind::kApplication && !thread.has_exception()) {
      ++thread.linking_depth;
      type = LoadFromClassPath(thread, loader, name);
      if (thread.termination() == Termination::kNone) --thread.linking_depth;
    }
    return type != nullptr || thread.has_exception() ? type : AskLoader(thread, loader, name);
  }
  std::string_view module = "java.base";
  if (thread.universe().base_module != nullptr) {
    const Package* package = FindPackage(thread, loader, PackageNameOf(name));
    if (package == nullptr || package->module == nullptr) return nullptr;
    module = package->module->name();
  }
  std::span<const uint8_t> bytes = thread.vm().image().Find(module, Cat(name, ".class"));
  Local mirror(thread);
  return bytes.empty()
             ? nullptr
             : DefineClass(thread, loader, {.bytes = bytes, .expected_name = name}, mirror);
}

}  // namespace

Class* FindLoadedClass(JavaThread& thread, const LoaderData& loader, std::string_view name) {
  if (name.starts_with('[')) {
    return WalkArrayName(
        thread, name,
        [&](std::string_view element) { return FindLoadedClass(thread, loader, element); },
        [](Class& component) { return component.array_class.get(); });
  }
  std::lock_guard lock(thread.vm().metadata_mutex());
  return loader.classes.Find(name);
}

Class* LoadBootClassOrNull(JavaThread& thread, std::string_view name) {
  return LoadOrNull(thread, *thread.universe().boot_loader, name);
}

Class* LoadClass(JavaThread& thread, LoaderData& loader, std::string_view name) {
  Class* type = LoadOrNull(thread, loader, name);
  if (type != nullptr || thread.has_exception()) return type;
  return Throw(thread, kClassNotFoundException, name);
}

Class* RequireClass(JavaThread& thread, LoaderData& loader, std::string_view name) {
  Class* type = LoadOrNull(thread, loader, name);
  if (type != nullptr) return type;
  if (!thread.has_exception()) return Throw(thread, kNoClassDefFoundError, name);
  if (IsPending(thread, kClassNotFoundException))
    ThrowWithCause(thread, kNoClassDefFoundError, name);
  return nullptr;
}

Class* RequireType(JavaThread& thread, LoaderData& loader, std::string_view descriptor) {
  if (descriptor[0] == '[') return RequireClass(thread, loader, descriptor);
  if (descriptor[0] == 'L')
    return RequireClass(thread, loader, descriptor.substr(1, descriptor.size() - 2));
  return &thread.universe().ClassOfType(classfile::TypeOf(descriptor[0]));
}

Class* ArrayClassOf(JavaThread& thread, Class& component) {
  if (Class* known = component.array_class) return known;
  if (component.type == BasicType::kVoid ||
      component.name().find_first_not_of('[') == classfile::kMaxArrayDimensions) {
    return Throw(thread, kIllegalArgumentException);
  }
  ClassDraft draft(thread, *component.owner);
  Class* type = draft.Hold(BuildArrayClass(thread, draft.arena(), component));
  if (type == nullptr) return ThrowOutOfMemory(thread, "Metaspace");
  Local mirror(thread, CreateMirror(thread, *type));
  if (!mirror) return nullptr;
  Object* link = nullptr;
  if (!component.owner->is_permanent()) {
    link = NewKeepAliveLink(thread, mirror);
    if (link == nullptr) return nullptr;
  }
  std::lock_guard lock(thread.vm().metadata_mutex());
  if (component.array_class != nullptr) return component.array_class;
  if (link != nullptr)
    AddKeepAliveLink(thread, MirrorOf(thread, component), thread.fields().class_kept_alive, link);
  AddToOwner(*type);
  draft.Keep();
  component.array_class = type;
  return type;
}

}  // namespace gangway
