#include "runtime/link/load/class_loading.h"

#include "base/mutex.h"
#include "runtime/classfile/jimage.h"
#include "runtime/link/library_linking.h"
#include "runtime/link/load/class_builder.h"
#include "runtime/link/load/class_registry.h"
#include "runtime/link/load/modules.h"
#include "runtime/object/allocation.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/strings.h"
#include "runtime/thread/sync/monitor_scope.h"
#include "runtime/vm/vm.h"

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
  const bool locks =
      GetField<Object*>(thread, *object, thread.fields().loader_parallel_locks) == nullptr;
  const MonitorScope monitor(thread, locks ? object : Handle());
  if (locks && !monitor) return nullptr;
  if (Class* known = FindLoadedClass(thread, loader, name)) return known;
  ++thread.linking.depth;
  Local mirror(thread, thread.vm().linking().AskLoader(thread, object, java_name));
  // Left raised, it tells a termination's caller that a load was cut short.
  if (thread.termination() == Termination::kNone) --thread.linking.depth;
  Class* answer = mirror ? &ClassOfMirror(thread, *mirror) : nullptr;
  if (answer == nullptr || answer->name() != name || answer->Has(Class::kHidden) ||
      answer->is_primitive())
    return nullptr;
  Class* known = FindLoadedClass(thread, loader, name);
  return known != nullptr ? known : RecordClass(thread, loader, *answer, false);
}

Class* LoadOrNull(JavaThread& thread, LoaderData& loader, std::string_view name) {
  thread.MaybeSafepoint();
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
      ++thread.linking.depth;
      type = thread.vm().linking().LoadFromClassPath(thread, loader, name);
      if (thread.termination() == Termination::kNone) --thread.linking.depth;
    }
    return type != nullptr || thread.has_exception() ? type : AskLoader(thread, loader, name);
  }
  std::string_view module = "java.base";
  if (thread.universe().base_module != nullptr) {
    const Package* package = FindPackage(thread, loader, PackageNameOf(name));
    if (package == nullptr || package->module == nullptr)
      return thread.vm().linking().LoadFromBootClassPath(thread, name);
    module = package->module->name();
  }
  std::span<const uint8_t> bytes = thread.vm().image().Find(module, Cat(name, ".class"));
  Local mirror(thread);
  return bytes.empty()
             ? nullptr
             : DefineClass(thread, loader,
                           {.bytes = bytes, .expected_name = name, .is_shareable = true}, mirror);
}

}  // namespace

Class* FindLoadedClass(JavaThread& thread, const LoaderData& loader, std::string_view name) {
  if (name.starts_with('[')) {
    return WalkArrayName(
        thread, name,
        [&](std::string_view element) { return FindLoadedClass(thread, loader, element); },
        [](Class& component) { return component.array_class.get(); });
  }
  ScopedLock lock(thread.vm().metadata_mutex());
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

Object* NewArrayOf(JavaThread& thread, Class& element, int32_t length) {
  Class* array_class = ArrayClassOf(thread, element);
  return array_class == nullptr ? nullptr : NewArray(thread, *array_class, length);
}

Class* ArrayClassOf(JavaThread& thread, Class& component) {
  thread.MaybeSafepoint();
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
  ScopedLock lock(thread.vm().metadata_mutex());
  if (component.array_class != nullptr) return component.array_class;
  if (link != nullptr)
    AddKeepAliveLink(thread, MirrorOf(thread, component), thread.fields().class_kept_alive, link);
  AddToOwner(*type);
  draft.Keep();
  component.array_class = type;
  return type;
}

}  // namespace gangway
